"""Compile or load every kernel that the app uses, so that no user waits for it."""

import gc

import numpy as np
import pandas as pd

from som_core.api import analyze
from som_core.model_file import model_bytes
from som_core.views.run import RunView


def warm_up() -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.random(60), "b": rng.random(60), "c": rng.choice(["x", "y"], 60)})
    for algorithm in ("online", "batch"):
        result = analyze(frame, label=False, grid=(3, 4), algorithm=algorithm)
    view = RunView(result)
    view.scored(np.arange(5), explain_all=True)
    view.distances()
    model_bytes(result.model)
    gc.freeze()  # all that is loaded stays, so no collection need walk it, or copy it into a forked job


if __name__ == "__main__":
    warm_up()
