"""Measurements of the product through the interfaces that users call. Run each as `python -m benchmarks.NAME`."""
