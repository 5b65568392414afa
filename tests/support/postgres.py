"""A real PostgreSQL server on loopback, in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest


def require(found, reason):
    """Skip a test that needs a missing server, except in CI, which must run them all."""
    if not found:
        (pytest.fail if os.environ.get("ALL_SERVERS") else pytest.skip)(reason)


def find_programs():
    """The folder of PostgreSQL's programs. Debian keeps them off the PATH."""
    debian = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
    initdb = shutil.which("initdb") or shutil.which("initdb", path=debian)
    return Path(initdb).resolve().parent if initdb and find_spec("psycopg") else None


class Postgres:
    def __init__(self, options="-c fsync=off"):
        self._options = options
        self._numbers = count()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._run("initdb", "-D", "data", "-U", "scenthound", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' {self._options}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def new_database(self):
        name = f"test{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "scenthound", name)
        return f"postgresql://scenthound@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *args):
        command = [find_programs() / program, *args]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)
