"""The graph that segments are cut from: cells of the map, linked where their rows are neighbours."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.segments.centres import centres_of, ward_merges
from som_core.analysis.trained import TrainedMap
from som_core.maps.search import distances, nearest_nodes

_SAMPLE_ROWS = 5_000
_NEIGHBOURS = 20
_SCALE_RANK = 7  # the neighbour whose distance is a row's own scale (Zelnik-Manor and Perona 2004)
_FAINT_SHARE = 1e-5
_CORE_SHARE = 0.95


@dataclass(frozen=True)
class CellGraph:
    """A cell is a node with rows, or on a large map a few similar ones."""

    links: np.ndarray  # (cells, cells), symmetric; they add up to the number of distinct sampled rows
    products: np.ndarray  # (cells, cells): the dot products of the cells' centres, around their mean
    hits: np.ndarray  # all the rows of each cell
    merges: np.ndarray  # Ward's
    halves: np.ndarray  # (cells, 2, 2): the links within and between the two halves of each cell's rows


def link_cells(trained: TrainedMap, cell_of_node: np.ndarray, centres: np.ndarray) -> CellGraph:
    """`centres` is (cells, features), with two cells or more."""
    count = len(centres)
    rows, cells = _distinct_sample(trained, cell_of_node)
    neighbours, strengths = _neighbours(rows)
    halves = 2 * cells + _sides(rows, cells)
    one_way = np.zeros((2 * count, 2 * count))
    np.add.at(one_way, (halves[:, None], halves[neighbours]), strengths)
    links = ((one_way + one_way.T) / 2).reshape(count, 2, count, 2)
    hits = np.bincount(cell_of_node, trained.hits)
    around = _drawn_in(centres, hits)
    products = around @ around.T
    faint = _faint_links(products, hits) * _FAINT_SHARE * len(rows)
    return CellGraph(
        links=links.sum(axis=(1, 3)) + faint,
        products=products,
        hits=hits,
        merges=ward_merges(around, hits),
        halves=np.einsum("iaib->iab", links),
    )


def _distinct_sample(trained: TrainedMap, cell_of_node: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some rows of every cell, with gaps filled from their nodes, and the cell of each."""
    placed = np.flatnonzero(trained.best >= 0)
    cells = cell_of_node[trained.best[placed]]
    one_of_each = np.zeros(cell_of_node.max() + 1, int)
    np.maximum.at(one_of_each, cells, np.arange(len(cells)))
    drawn = np.random.default_rng(0).choice(len(placed), min(len(placed), _SAMPLE_ROWS), replace=False)
    chosen = np.union1d(drawn, one_of_each[np.bincount(cells[drawn], minlength=len(one_of_each)) == 0])
    rows = trained.rows[placed[chosen]]
    rows = np.where(np.isnan(rows), trained.weights[trained.best[placed[chosen]]], rows)
    # Copies would be each other's only neighbours, and so pass for a group.
    _, distinct = np.unique(np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}"), return_index=True)
    return rows[distinct], cells[chosen[distinct]]


def _sides(rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Whether each row lies on the same side of its cell's mean as the cell's farthest row."""
    _, cells, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    around = rows - centres_of(rows, np.ones(len(rows)), cells)[cells]
    farthest = np.lexsort((np.linalg.norm(around, axis=1), cells))[sizes.cumsum() - 1]
    return np.einsum("ij,ij->i", around, around[farthest[cells]]) > 0


def _neighbours(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest others, and links to them that add up to 1: exp(-d^2 / (own scale * their scale))."""
    neighbours = np.ascontiguousarray(nearest_nodes(rows, rows, _NEIGHBOURS + 1)[:, min(len(rows) - 1, 1) :])
    apart = distances(rows, rows, neighbours) + 1e-100
    scales = apart[:, min(_SCALE_RANK - 1, len(rows) // 6)]
    exponents = (apart / scales[:, None]) * (apart / scales[neighbours])
    strengths = np.exp(exponents.min(axis=1, keepdims=True) - exponents)
    return neighbours, strengths / strengths.sum(axis=1, keepdims=True)


def _drawn_in(centres: np.ndarray, hits: np.ndarray) -> np.ndarray:
    """The centres around their mean, none farther out than most rows reach, or k-means would chase strays."""
    around = centres - np.median(centres, axis=0)
    radii = np.linalg.norm(around, axis=1)
    reach = np.quantile(radii, _CORE_SHARE, weights=hits, method="inverted_cdf") or radii.max()
    around *= (reach / np.maximum(radii, reach))[:, None]
    return around - np.average(around, axis=0, weights=hits)


def _faint_links(products: np.ndarray, hits: np.ndarray) -> np.ndarray:
    """Links between all cells, adding up to 1, so that of several separate groups the closest stay together."""
    lengths = products.diagonal()
    squares = np.maximum(lengths[:, None] + lengths - 2 * products, 0)
    links = np.outer(hits, hits) / (squares + (np.median(squares) / 20 or 1))
    return links / links.sum()
