import numpy as np
import pandas as pd
import pytest

from som_core import Recipe, SomError, analyze, samples
from som_core.maps.options import MapOptions
from som_core.tables.read import read_table
from som_core.tuning import Trial, balanced, tune


def test_it_starts_from_the_automatic_map_and_keeps_the_node_shape():
    frame = samples.iris()
    trials = tune(
        read_table(frame), Recipe(map={"topology": "rectangular", "toroidal": True, "sigma": 0.1}), 600
    )
    automatic = analyze(frame, topology="rectangular", toroidal=True).rows
    assert analyze(frame, **dict(trials[0].options)).rows.equals(automatic)
    assert len({trial.title for trial in trials}) == len(trials) > 10


def test_errors_come_from_held_out_rows():
    """On noise, a map with more nodes than rows fits its own rows far better than any others."""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20)))
    trial = max(tune(read_table(frame), Recipe(), 600), key=lambda trial: np.prod(trial.options.grid))
    assert (
        trial.quantization_error > 2 * analyze(frame, **dict(trial.options)).model.quality.quantization_error
    )


def test_a_spent_budget_still_gives_the_first_trial():
    assert len(tune(read_table(samples.iris()), Recipe(), 1e-9)) == 1


def test_balanced_weighs_both_errors():
    errors = [(2.0, 0.10), (1.7, 0.40), (1.9, 0.05), (2.4, 0.0)]
    assert balanced([Trial(MapOptions(), "", *pair) for pair in errors]) == 2


def test_too_few_rows_are_refused():
    with pytest.raises(SomError, match="50 rows or more"):
        tune(read_table(samples.iris()[:49]), Recipe(), 5)
