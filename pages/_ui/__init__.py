"""What the pages share: the shell, controls, the map area, the row table and the routes."""
