"""What the benchmarks share: the installed command, a measure of time and memory, and nginx."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from preprocessor.urls import normalize

FAST = ("--delay", "0", "--connections-per-host", "16")
TO_THE_END = (*FAST, "--scope", "prefix", "--include", "*.html", "--max-pages", 100_000)


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_mb: float
    stdout: str
    samples_mb: list[float]


def memory_mb(pid: int) -> float:
    """Of a process and its children together, counting shared pages once."""
    total = 0
    with suppress(psutil.Error):
        for process in [parent := psutil.Process(pid), *parent.children(recursive=True)]:
            with suppress(psutil.Error):  # it has just ended
                total += process.memory_full_info().pss
    return total / 2**20


@contextmanager
def watching_memory(pid: int) -> Iterator[list[float]]:
    """Yields a list that gets `memory_mb` five times a second, and at the end."""
    samples: list[float] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            samples.append(memory_mb(pid))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()
        samples.append(memory_mb(pid))


def measure(command: Sequence[object], env: dict[str, str] | None = None) -> Measured:
    with tempfile.TemporaryFile() as stdout:  # reading a pipe would take a core from a large export
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=env, stdout=stdout, stderr=subprocess.PIPE, text=True)
        with process, watching_memory(process.pid) as samples:
            stderr = process.communicate()[1]
            seconds = time.perf_counter() - start
        if process.returncode:
            raise RuntimeError(f"{command[:4]} failed: {stderr[-2000:]}")
        stdout.seek(0)
        return Measured(seconds, max(samples), stdout.read().decode(), samples)


class Scenthound:
    """The installed command, on the collection in `folder`. Keywords are settings."""

    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder = folder
        self.command = [str(Path(sys.executable).with_name("scenthound"))]
        given = {f"SCENTHOUND_{name.upper()}": str(value) for name, value in {"data": folder, **settings}.items()}
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SCENTHOUND_")} | given

    def __call__(self, *args: object) -> Measured:
        return measure([*self.command, *args], self.env)

    def json(self, *args: object) -> Any:
        return json.loads(self(*args, "--json").stdout)

    def export(self, *args: object) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self("export", *args).stdout.split("\n") if line]

    def held(self, urls: Iterable[str]) -> list[str]:
        """Those that are stored. A corpus's addresses are only names, and `category add` would fetch any other."""
        stored = {page["url"] for page in self.export()}
        return [url for url in urls if normalize(url) in stored]

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Yields the server's address."""
        port = free_port()
        with server([*self.command, "serve", "--port", port], port, self.env):
            yield f"http://127.0.0.1:{port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(
    command: Sequence[object],
    port: int,
    env: dict[str, str] | None = None,
    host: str = "127.0.0.1",
    log: IO[str] | int = subprocess.DEVNULL,
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=log) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection((host, port)):
                    break
                time.sleep(0.05)
            else:
                raise RuntimeError(f"{command[0]} did not start")
            yield process
        finally:
            process.terminate()


@contextmanager
def nginx(root: Path) -> Iterator[str]:
    """Serve a folder on loopback, and yield its address."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        scratch = " ".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        config = Path(folder, "nginx.conf")
        config.write_text(
            f"""daemon off; master_process off; pid {folder}/pid; events {{}}
            http {{
                types {{ text/html html htm; application/pdf pdf; }} default_type application/octet-stream;
                access_log off; sendfile on; keepalive_requests 100000; {scratch}
                server {{ listen 127.0.0.1:{port}; root "{root.absolute()}"; }}
            }}"""
        )
        with server(["nginx", "-e", "/dev/null", "-c", config], port):
            yield f"http://127.0.0.1:{port}"


def f1(found: set[str], wanted: set[str]) -> float:
    return 200 * len(found & wanted) / (len(found) + len(wanted))
