"""Scenthound: a vertical search engine that learns its categories from a few example pages."""
