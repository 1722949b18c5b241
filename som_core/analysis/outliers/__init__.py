"""Unusual rows: their score, the reasons for it, patterns among them, and the evidence that it works."""
