"""Short names for segments, from what sets each apart: 'high income, low spend'."""

import numpy as np

from som_core.analysis.profiles import Difference, profile_of
from som_core.analysis.summaries import AnySummary
from som_core.wording import shortened

_WORTH_NAMING = 0.3  # effect size


def segment_names(of_node: np.ndarray, hits: np.ndarray, summaries: list[AnySummary]) -> tuple[str, ...]:
    """Each is different: two traits, or three where two are not enough."""
    profiles = [profile_of(of_node == segment, hits, summaries) for segment in range(of_node.max() + 1)]
    traits = [[_trait(found) for found in profile.telling(_WORTH_NAMING)] for profile in profiles]
    short = [", ".join(each[:2]) or "typical" for each in traits]
    names = [
        ", ".join(t[:3]) or name if short.count(name) > 1 else name
        for t, name in zip(traits, short, strict=True)
    ]
    return tuple(f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names))


def _trait(found: Difference) -> str:
    name = shortened(found.name, 24)
    if found.level is None:
        return f"{'high' if found.effect > 0 else 'low'} {name}"
    return f"{name}{':' if found.effect > 0 else ' not'} {shortened(found.level, 24)}"
