"""Segments: finding them, naming them, and comparing them."""
