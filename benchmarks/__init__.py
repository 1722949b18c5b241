"""Measurements of speed and accuracy. `make bench` runs them all."""
