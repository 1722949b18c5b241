"""The faithfulness of a run that was trained on a matrix."""

from som_core.analysis.faithfulness import Faithfulness, faithfulness
from som_core.analysis.matrix import dissimilarities
from som_core.views.run import RunView


def faithfulness_of(view: RunView) -> Faithfulness:
    def measure() -> Faithfulness:
        apart = dissimilarities(view.table, view.roles.matrix or "distance")
        return faithfulness(apart, view.placement.nodes, view.grid, view.model.weights)

    return view.remember(("faithfulness",), measure)
