"""One worker against three on PostgreSQL, crawling replayed WebKB; then three again, with a delay, and one killed.

Usage: python -m benchmarks.workers DATA REPLAY_SCRIPT [--opensearch URL]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.support import Scenthound, free_port, server
from operations import jobs
from operations.collection import Collection
from operations.crawls import CrawlPlan, crawl_request
from operations.settings import Settings
from tests.support.postgres import Postgres

DELAY = 0.5


def crawl(folder: Path, settings: dict[str, str], plan: CrawlPlan, workers: int, kill: bool = False) -> list[str]:
    """Each worker has a folder of its own, unless the index is embedded. Returns the stored addresses."""
    collection = Collection(Settings(data=folder, **settings))
    folders = [folder / str(number) if "opensearch_url" in settings else folder for number in range(workers)]
    commands = [Scenthound(each, connections=4, **settings) for each in folders]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(subprocess.Popen([*each.command, "worker"], env=each.env, stderr=subprocess.DEVNULL))
            for each in commands
        ]
        for process in processes:
            stack.callback(process.terminate)
        job = jobs.submit(collection, crawl_request(collection, plan))
        while (job := jobs.get_job(collection, job.id)).state in jobs.ACTIVE:
            if kill and job.progress.get("done", 0) > plan.max_pages / 2:
                for victim in [*psutil.Process(processes[0].pid).children(recursive=True), processes[0]]:
                    victim.kill()
                kill = False
            time.sleep(0.2)
    collection.close()
    return [page["url"] for page in commands[0].export()]


def main(args: argparse.Namespace, folder: Path, postgres: Postgres) -> None:
    port, log = free_port(), folder / "log"
    replay = [sys.executable, args.replay, args.data / "webkb/pages.warc.gz", "--port", port, "--latency", 200]
    with server([*replay, "--map", folder / "map", "--log", log], port, host="127.1.0.1"):
        time.sleep(1)
        local = json.loads((folder / "map").read_text())
        hosts = Counter(url.split("/")[2] for url in local.values())
        # Every page of the sites of middling size is a seed, so that the whole answer is known.
        seeds = [url for url in local.values() if 8 <= hosts[url.split("/")[2]] <= 30][: args.pages]

        def run(name: str, workers: int, delay: float, kill: bool = False) -> tuple[list[str], list[list[str]]]:
            before = len(log.read_text().splitlines())
            engine = (
                {"engine": "opensearch", "opensearch_url": args.opensearch}
                if args.opensearch
                else {"engine": "tantivy"}
            )
            plan = CrawlPlan(seeds=seeds, max_depth=0, max_pages=len(seeds), delay=delay)
            stored = crawl(folder / name, {"database_url": postgres.new_database(), **engine}, plan, workers, kill)
            return stored, [line.split("\t") for line in log.read_text().splitlines()[before:]]

        rates = []
        for workers in (1, 3):
            stored, requests = run(f"speed{workers}", workers, 0)
            rates.append(len(stored) / (float(requests[-1][0]) - float(requests[0][0])))
            print(f"{workers} workers: {len(stored)} pages, {rates[-1]:.1f} a second", flush=True)
        print(f"Ratio {rates[1] / rates[0]:.2f}")

        after, requests = run("killed", 3, DELAY, kill=True)
        times = defaultdict(list)
        for moment, _, url in requests:
            times[url.split("/")[2]].append(float(moment))
        gap = min(later - earlier for moments in times.values() for earlier, later in pairwise(moments))
        print(f"One killed: {len(set(stored) - set(after))} lost, {len(after) - len(set(after))} stored twice")
        print(f"Least gap between requests to a host: {gap:.3f} s, with a delay of {DELAY} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("replay", type=Path)
    parser.add_argument("--opensearch", help="its URL; without it, the workers share a Tantivy index")
    parser.add_argument("--pages", type=int, default=1200)
    with tempfile.TemporaryDirectory() as scratch, Postgres() as started:
        main(parser.parse_args(), Path(scratch), started)
