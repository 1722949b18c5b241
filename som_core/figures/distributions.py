"""A thumbnail of one column's distribution in a group of rows, against the rest."""

from urllib.parse import quote

import numpy as np

from som_core.figures.style import SELECTED

_WIDTH, _HEIGHT, _MOST_LEVELS = 100, 22, 10


def distribution_picture(counts: np.ndarray, levels: bool) -> str:
    """An SVG data address. `counts` is (2, bins): the group, then the rest. Each is drawn as shares."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    if levels:
        shares = shares[:, np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:_MOST_LEVELS])]
    heights, step = _HEIGHT * shares / shares.max(), _WIDTH / shares.shape[1]

    def bars(row: np.ndarray, inset: float, colour: str) -> str:
        wide = step * (1 - 2 * inset)
        steps = (
            f"M{(n + inset) * step:.1f},{_HEIGHT}v-{h:.1f}h{wide:.1f}v{h:.1f}z"
            for n, h in enumerate(row)
            if h
        )
        return f"<path d='{''.join(steps)}' fill='{colour}'/>"

    body = bars(heights[1], 0.04 * levels, "#9aa7b899") + bars(heights[0], 0.25, SELECTED)
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='{_WIDTH}' height='{_HEIGHT}'>{body}</svg>"
    return "data:image/svg+xml," + quote(svg, safe=" ,'/=:")
