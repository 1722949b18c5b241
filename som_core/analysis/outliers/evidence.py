"""How well a ranking finds the rows that are known to be fraud."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score


@dataclass(frozen=True)
class Evidence:
    found: np.ndarray  # known cases among the first 1, 2, 3, ... rows of the ranking
    auroc: float
    average_precision: float
    beats_chance: bool

    def at(self, budget: int) -> tuple[float, float, float]:
        """Precision, recall and lift of the first `budget` rows."""
        precision = self.found[budget - 1] / budget
        return (
            precision,
            self.found[budget - 1] / self.found[-1],
            precision * len(self.found) / self.found[-1],
        )

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision, at no more than 200 of the known cases."""
        ranks = np.searchsorted(self.found, np.unique(np.linspace(1, self.found[-1], 200).round()))
        return self.found[ranks] / self.found[-1], self.found[ranks] / (ranks + 1)


def evidence_for(scores: np.ndarray, known: np.ndarray) -> Evidence:
    """`known` must hold both True and False."""
    test = mannwhitneyu(scores[known], scores[~known], alternative="greater", method="asymptotic")
    auroc = float(test.statistic / known.sum() / (~known).sum())
    return Evidence(
        found=known[np.argsort(-scores, kind="stable")].cumsum(),
        auroc=auroc,
        average_precision=float(average_precision_score(known, scores)),
        beats_chance=bool(auroc >= 0.55 and test.pvalue < 0.05),  # on many rows even 0.51 is significant
    )


def yardstick_scores(rows: np.ndarray) -> np.ndarray:
    """Isolation Forest with its default settings. It is only ever shown beside our score."""
    return -IsolationForest(random_state=0).fit(rows).score_samples(rows)
