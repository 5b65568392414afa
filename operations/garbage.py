"""Python's garbage collector, set for Scenthound's own processes. A program that imports Scenthound keeps its own."""

import atexit
import gc

YOUNG_OBJECTS = 10_000  # the default of 700 has it walk the libraries' objects over and over while they load


def tune_garbage_collector() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # a last collection would take a sixth of a short command's time
