"""Where a search's time goes: in the engine, or in the code above it that all engines share."""

import cProfile
import pstats
from collections import Counter
from pathlib import Path

from benchmarks.speed.corpus import draw_queries
from benchmarks.support import Scenthound
from scenthound import SearchEngine

QUERIES = 300
PARTS = {
    ("whoosh_search.py", "search"): "the engine's search",
    ("tantivy_engine.py", "search"): "the engine's search",
    ("whoosh_segments.py", "entry"): "Whoosh's term dictionary",
    ("snippets.py", "snippet"): "snippets",
    ("lookups.py", "__call__"): "SQL",
}


def profile(scenthound: Scenthound) -> str:
    queries = draw_queries(scenthound.export(), QUERIES, seed=5)
    with SearchEngine(scenthound.folder) as engine:
        engine.search()
        with cProfile.Profile() as profiler:
            for query in queries:
                engine.search(query.words, query.category)
    stats = pstats.Stats(profiler)
    seconds: Counter[str] = Counter()
    for (file, _, function), (_, _, _, cumulative, _) in stats.stats.items():
        seconds[PARTS.get((Path(file).name, function), "")] += cumulative
    del seconds[""]
    return ", ".join(f"{part} {each / stats.total_tt:.0%}" for part, each in seconds.most_common())
