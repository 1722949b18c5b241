"""What the dashboard keeps between requests: the catalogue, the file store, and the bodies of its jobs."""
