"""What a person asks of a finished run: its figures, profiles and lists of rows. Knows nothing of the web."""
