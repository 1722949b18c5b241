"""Each kind of source, read into a `Grid`."""
