"""`SOM.fit` against the other SOM libraries, on the same data and threads: python -m benchmarks.peers

Our map gets each peer's own settings. Both errors of every map are measured by the same code.
"""

import io
import time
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
from som_core.threads import thread_count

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


def compare(title: str, data: np.ndarray, side: int, fits: dict[str, Callable[..., np.ndarray]]) -> None:
    """The first is the peer. They take turns, so that a busy spell on the machine hits all alike."""
    print(f"{title}, {len(data):,} x {data.shape[1]}, {side}x{side}")
    best, weights, started = dict.fromkeys(fits, np.inf), {}, time.perf_counter()
    for turn in range(30):
        if turn >= 3 and time.perf_counter() - started > 12:
            break
        for name, fit in fits.items():
            seconds, weights[name] = timed(partial(fit, data, side), 1)
            best[name] = min(best[name], seconds)
    for name, seconds in best.items():
        flat = np.ascontiguousarray(weights[name], float).reshape(side * side, -1)
        apart = topographic_error(data, flat, Grid(side, side, "rectangular"))
        errors = f"QE {quantization_error(data, flat):.4f}   TE {apart:.3f}"
        print(
            f"  {name:26}{seconds:9.4f} s   {errors}{next(iter(best.values())) / seconds:8.1f}x", flush=True
        )


def main() -> None:
    torch.set_num_threads(thread_count())
    online = partial(ours, iterations=STEPS)
    for rows, features, side in ((690, 15, 10), (20_000, 32, 30)):
        data, title = curved_clusters(rows, features).astype(float), f"Online, {STEPS:,} steps"
        same = partial(online, sigma=side / 2, sigma_final=1, learning_rate=0.1, neighborhood="cut_gaussian")
        compare(title, data, side, {"numbasom": with_numbasom, "ours": same})
        same = partial(online, sigma=side / 4, learning_rate=0.5, decay="asymptotic")
        compare(title, data, side, {"MiniSom": with_minisom, "ours": same})
    for rows, features, side in ((100_000, 16, 20), (1_000_000, 16, 30), (50_000, 128, 30)):
        for final in (1.0, 0.55):
            fits: dict[str, Callable[..., np.ndarray]] = {
                f"fastersom, {EPOCHS} epochs": partial(with_fastersom, final=final),
                f"ours, {EPOCHS} epochs": partial(ours, epochs=EPOCHS, sigma_final=final),
                "ours, automatic schedule": partial(ours, algorithm="batch", sigma_final=final),
            }
            compare(f"Batch, final sigma {final}", curved_clusters(rows, features), side, fits)


if __name__ == "__main__":
    main()
