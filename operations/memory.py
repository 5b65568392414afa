"""How Scenthound's own processes manage memory. A program that imports Scenthound keeps its own settings."""

import atexit
import ctypes
import gc

YOUNG_OBJECTS = 10_000  # at the default of 700, the collector walks the libraries over and over while they load
_M_ARENA_MAX = -8  # from glibc's malloc.h


def tune_memory() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # a last collection would take a sixth of a short command's time
    # glibc gives threads heaps of their own, and keeps each at its peak. Tantivy starts threads for every commit.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
