"""The search index, derived from the store: a query tree and one adapter for each engine."""
