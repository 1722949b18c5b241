"""What a trained map says about the rows: quality, segments, outliers, profiles."""
