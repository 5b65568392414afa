"""Times each feature through each interface at two sizes, races the peers, and searches under load.

It takes about an hour, and prints Markdown tables. The machine should be otherwise idle.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import category_speed
from benchmarks.speed import engine_share, races
from benchmarks.speed.corpus import Corpus, build, lay_out
from benchmarks.speed.features import time_features
from benchmarks.speed.load import run_load
from benchmarks.speed.races import Race
from benchmarks.support import Scenthound
from store.database import batches

PARTS = ("features", "races", "load")
ENGINES = ("whoosh", "tantivy")
SIZES = {"small": 10, "large": 1}  # one page in so many
# The collection, and the corpus that is crawled into it: one grows elevenfold, and one keeps its size.
LOADS = {"whoosh": ("small", "large"), "tantivy": ("large", "small")}


class Bench:
    """Lays out each corpus and fills each collection once, when it is first needed."""

    def __init__(self, manuals: Path, scratch: Path) -> None:
        self.manuals = manuals
        self.scratch = scratch

    def corpus(self, size: str) -> Corpus:
        folder = self.scratch / size
        return Corpus(folder) if folder.exists() else lay_out(self.manuals, folder, SIZES[size])

    def empty(self, size: str, engine: str) -> Scenthound:
        return Scenthound(self.scratch / f"{size}-{engine}", engine=engine)

    def filled(self, size: str, engine: str) -> Scenthound:
        if not (scenthound := self.empty(size, engine)).folder.exists():
            build(scenthound, self.corpus(size))
        return scenthound


def features(bench: Bench, engine: str) -> None:
    small, large = (
        {timing[:2]: timing for timing in time_features(bench.corpus(size), bench.empty(size, engine), bench.scratch)}
        for size in SIZES
    )
    few, many = (bench.filled(size, engine).json("status")["pages"] for size in SIZES)
    print(f"\n| {engine} | By | {few:,} pages | {many:,} pages | Growth | Peak MB |\n|---|---|---|---|---|---|")
    for key in sorted(small):
        before, after = small[key], large[key]
        cells = *key, _time(before.seconds), _time(after.seconds), f"{after.seconds / before.seconds:.1f}"
        print(f"| {' | '.join(cells)} | {max(before.samples_mb):.0f}, {max(after.samples_mb):.0f} |", flush=True)
    for feature in ("crawl", "import"):
        samples = large[feature, "command"].samples_mb
        tenths = (f"{median(tenth):.0f}" for tenth in batches(samples, len(samples) // 10 + 1))
        print(f"Median MB in each tenth of the large {feature}: {', '.join(tenths)}")
    for size in SIZES:
        print(f"Profile of searches, {size}: {engine_share.profile(bench.filled(size, engine))}", flush=True)


def all_races(bench: Bench, data: Path, opensearch: str | None) -> Iterator[Race]:
    for sites in races.SITES:
        yield from races.crawl(bench.manuals, sites, bench.scratch)
    yield from races.whoosh_in_process(bench.filled("small", "whoosh"), bench.scratch)
    if opensearch:
        yield from races.tantivy_by_http(bench.filled("large", "tantivy"), opensearch)
    yield Race("`category add` on WebKB, tantivy", "tf-idf and pulearn", *category_speed.race(data, bench.scratch))
    for engine in ENGINES:
        yield from races.cold_search(bench.filled("small", engine), engine)


def _time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("data", type=Path, help="the folder that holds WebKB")
    parser.add_argument("--opensearch", help="the address of a scratch OpenSearch server, without TLS")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--engines", choices=ENGINES, nargs="+", default=ENGINES, help="for features and load")
    parser.add_argument("--load-seconds", type=float, default=600)
    parser.add_argument("--scratch", type=Path, help="keep the collections here; races and load use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(options.manuals, options.scratch or Path(temporary))
        for engine in options.engines if "features" in options.only else ():
            features(bench, engine)
        if "races" in options.only:
            print("\n| Work | Against | Scenthound | The peer | Ratio |\n|---|---|---|---|---|")
            for work, peer, ours, theirs in all_races(bench, options.data, options.opensearch):
                print(f"| {work} | {peer} | {_time(ours)} | {_time(theirs)} | {theirs / ours:.2f} |", flush=True)
        for engine in options.engines if "load" in options.only else ():
            print(f"\nLoad on {engine}")
            held, crawled = LOADS[engine]
            loaded = shutil.copytree(bench.filled(held, engine).folder, Path(temporary, f"loaded-{engine}"))
            run_load(Scenthound(loaded), bench.corpus(crawled), options.load_seconds)


main()
