"""Crawl tables."""
