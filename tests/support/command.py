"""Running the command line as a user does."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress


class Command:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"SCENTHOUND_DATA": str(folder / "data")}
        self.started = []

    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [sys.executable, "-m", "scenthound", *map(str, args)]
        process = subprocess.Popen(
            command, cwd=self.folder, env=os.environ | self.env, start_new_session=True, **options
        )
        self.started.append(process)
        return process

    def __call__(self, *args, status=0, input=None):
        process = self.start(*args, stdin=subprocess.PIPE)
        out, err = process.communicate(input, timeout=180)
        assert "Traceback" not in err, err
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def crawl(self, *args):
        """The report of a crawl with no delay."""
        return self.json("crawl", *args, "--delay", 0)

    def paths(self):
        """The paths of the exported pages."""
        return sorted("/" + page["url"].split("/", 3)[3] for page in self.exported())

    def exported(self, *args):
        return [json.loads(line) for line in self("export", *args).stdout.split("\n") if line]

    def stop_all(self):
        for process in self.started:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.communicate()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
