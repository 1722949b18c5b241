"""The words of the trade, for the Map page and the report."""

TERMS = {
    "Node": "one tile of the map. It stands for a typical row, and holds the rows that are nearest to that.",
    "U-matrix": "how much each node differs from its neighbours. Pale basins are groups; dark ridges part them.",
    "Variance explained": "how much of the differences between rows the map keeps. Higher is better.",
    "Quantization error": "the mean distance from a row to its node, after scaling. Lower fits closer.",
    "Topographic error": "the share of rows whose two nearest nodes are not neighbours. Lower is smoother.",
    "Empty nodes": "nodes without a row. They lie between groups, or the grid is large for the table.",
}
