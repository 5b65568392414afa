"""The focused crawl. All but `steering` is pure, so a simulation over a stored link graph runs the same code."""
