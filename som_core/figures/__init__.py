"""Values in, Plotly figure out. A figure is a plain dict, which costs nothing to build or to send."""
