"""The faithfulness of a run that was trained on a matrix."""

import numpy as np

from som_core.analysis.matrix import Faithfulness, dissimilarities, faithfulness
from som_core.tables.encoding import matrix_items
from som_core.views.run import RunView


def faithfulness_of(view: RunView) -> Faithfulness:
    def measure() -> Faithfulness:
        items = np.array(matrix_items(view.table), object)[view.table.frame.index]
        values = np.column_stack([view.table.numbers(name) for name in items])
        apart = dissimilarities(values, view.roles.matrix or "distance")
        return faithfulness(apart, view.placement.nodes, view.grid, view.model.weights)

    return view.remember(("faithfulness",), measure)
