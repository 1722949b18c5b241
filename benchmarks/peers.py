"""`SOM.fit` against the other SOM libraries, on the same data and threads: python -m benchmarks.peers

Our map gets each peer's own settings. Both errors of every map are measured by the same code.
"""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import fastersom
import minisom
import numbasom
import numpy as np
import torch

from benchmarks.data import curved_clusters
from benchmarks.measure import timed
from som_core import SOM
from som_core.maps.grid import Grid
from som_core.maps.quality import quantization_error, topographic_error
from som_core.maps.threads import thread_count

STEPS, EPOCHS = 20_000, 10


def ours(data: np.ndarray, side: int, **options: Any) -> np.ndarray:
    return SOM((side, side), "rectangular", **options).fit(data).weights_


def with_numbasom(data: np.ndarray, side: int) -> np.ndarray:
    with redirect_stdout(io.StringIO()):
        return numbasom.SOM((side, side)).train(data, STEPS)


def with_minisom(data: np.ndarray, side: int) -> np.ndarray:
    peer = minisom.MiniSom(side, side, data.shape[1], sigma=side / 4, learning_rate=0.5, random_seed=0)
    peer.train(data, STEPS, random_order=True)
    return peer.get_weights()


def with_fastersom(data: np.ndarray, side: int, final: float) -> np.ndarray:
    # Its schedule stops one epoch short of its `sigma_final`; this makes its last epoch use `final`.
    beyond = side / 4 * (4 * final / side) ** (EPOCHS / (EPOCHS - 1))
    return (
        fastersom.SOM(side, side, EPOCHS, side / 4, beyond, random_state=0, device="cpu").fit(data).weights_
    )


def report(data: np.ndarray, side: int, name: str, fit: Callable[..., np.ndarray], base: float = 0) -> float:
    fit(data[:2_000], side)
    once, _ = timed(lambda: fit(data, side), 1)
    seconds, weights = timed(lambda: fit(data, side), int(np.clip(2 / once, 2, 15)))
    weights = np.ascontiguousarray(weights, float).reshape(side * side, -1)
    errors = (
        quantization_error(data, weights),
        topographic_error(data, weights, Grid(side, side, "rectangular")),
    )
    ratio = f"{base / seconds:6.1f}x" if base else ""
    print(f"  {name:34}{seconds:9.4f} s   QE {errors[0]:.4f}   TE {errors[1]:.3f}  {ratio}", flush=True)
    return seconds


def main() -> None:
    torch.set_num_threads(thread_count())
    for rows, features, side in ((690, 15, 10), (20_000, 32, 30)):
        data = curved_clusters(rows, features).astype(float)
        print(f"Online, {STEPS:,} steps, {rows:,} x {features}, {side}x{side}")
        base = report(data, side, "numbasom", with_numbasom)
        same: dict[str, Any] = {
            "sigma": side / 2,
            "sigma_final": 1,
            "learning_rate": 0.1,
            "neighborhood": "cut_gaussian",
        }
        report(data, side, "ours, its settings", partial(ours, iterations=STEPS, **same), base)
        base = report(data, side, "MiniSom", with_minisom)
        same = {"sigma": side / 4, "learning_rate": 0.5, "decay": "asymptotic"}
        report(data, side, "ours, its settings", partial(ours, iterations=STEPS, **same), base)
    for rows, features, side in ((100_000, 16, 20), (1_000_000, 16, 30), (50_000, 128, 30)):
        data = curved_clusters(rows, features)
        for final in (1.0, 0.55):
            print(f"Batch, {rows:,} x {features}, {side}x{side}, final sigma {final}")
            base = report(data, side, f"fastersom, {EPOCHS} epochs", partial(with_fastersom, final=final))
            report(
                data, side, f"ours, {EPOCHS} epochs", partial(ours, epochs=EPOCHS, sigma_final=final), base
            )
            report(
                data,
                side,
                "ours, automatic schedule",
                partial(ours, algorithm="batch", sigma_final=final),
                base,
            )


if __name__ == "__main__":
    main()
