"""The JSON API. Each route is a thin caller of the searcher or of one operation."""
