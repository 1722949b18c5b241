import numpy as np
import pandas as pd
import pytest

from som_core import analyze, samples
from som_core.health import check_health
from som_core.recipe import PRESETS

CREDIT = samples.credit_applications(700)
CASES = {
    "unseen rows": (CREDIT, {"iterations": 699}),
    "still improving": (CREDIT, {"init": "random", "learning_rate": 0.001, "iterations": 2000}),
    "unordered": (CREDIT, {"init": "sample", "sigma": 0.3}),
    "grid too large": (CREDIT, {"grid": (45, 45)}),
    "grid too small": (CREDIT, {"grid": (3, 3)}),
    "dominant column": (CREDIT, {"scaling": "none"}),
    "repeated columns": (CREDIT.assign(Months=CREDIT.Age * 12), {}),
    "id": (CREDIT.assign(CustomerID=np.arange(700)), {"features": ["CustomerID", "Age", "Income"]}),
}


def findings(source, **options):
    return {found.kind: found for found in check_health(analyze(source, **options))}


@pytest.mark.parametrize("kind", CASES)
def test_each_fault_is_found_and_its_fix_leaves_a_healthy_map(kind):
    frame, options = CASES[kind]
    assert findings(frame, recipe=findings(frame, **options)[kind].recipe) == {}


@pytest.mark.parametrize(
    "options",
    [{}, {"iterations": 30_000}, {"epochs": 10}, {"grid": (8, 8), "init": "random"}, {"sigma_final": 1.5}],
)
def test_sound_choices_get_no_warning(options):
    assert findings(CREDIT, **options) == {}


def test_noise_is_not_blamed_on_the_schedule():
    assert findings(pd.DataFrame(np.random.default_rng(0).normal(size=(500, 30))), epochs=15) == {}


def test_the_credit_tutorial_is_undertrained(shared_data):
    path = shared_data / "credit" / "Credit_Card_Applications.csv"
    found = findings(path, recipe=PRESETS["Credit fraud tutorial"])["unseen rows"]
    assert "undertrained" in found.text
    assert findings(path, recipe=found.recipe) == {}


def test_telcos_seven_columns_are_named(shared_data):
    found = findings(shared_data / "wild" / "Telco-Customer-Churn.csv")
    assert list(found) == ["repeated columns"]
    assert "counts 7 times" in found["repeated columns"].text


def test_the_public_cluster_files_raise_no_alarm(shared_data):
    raised = {path.name: list(findings(path)) for path in (shared_data / "clusters").glob("*.csv")}
    assert raised
    assert {name: kinds for name, kinds in raised.items() if kinds} == {}
