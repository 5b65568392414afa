"""Bytes to a typed page, and text to terms. Pure functions."""
