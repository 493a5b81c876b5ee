"""Real servers on loopback, started and stopped by the tests."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import httpx
import pytest
from werkzeug.serving import make_server

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests/data/b744694"  # files that this release wrote; never edited
BIN = Path(sys.executable).parent
SERVE = (BIN / "bestmove", "serve")


def lacking(what):
    """Skip the test, or in CI fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def program(name, find=shutil.which):
    """A system program's path. Without it the test skips, or in CI fails."""
    if not (path := find(name)):
        lacking(f"{name} is not installed")
    return path


def chromium():
    """Its headless build where there is one, which takes half the time."""
    return program(
        "chromium", lambda name: shutil.which(f"{name}-headless-shell") or shutil.which(name)
    )


def node_modules():
    """Where `make test` has put package.json's packages."""
    program("node"), program("npm")
    assert (ROOT / "node_modules").exists(), "run `make test`, or `npm ci`"
    return ROOT / "node_modules"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    """The condition's first true value."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause := min(1.5 * pause, 0.1))  # asking may cost as much as the work
    return value


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(each) for thread in lists for each in thread.read_text().split()]


def family(pid):
    return [pid, *(each for child in children(pid) for each in family(child))]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def environment(home, **settings):
    ours = {name: value for name, value in os.environ.items() if not name.startswith("BESTMOVE_")}
    # A server that is killed leaves its temporary files behind.
    return (
        ours
        | {"BESTMOVE_HOME": str(home), "TMPDIR": str(home), "PATH": f"{BIN}:{ours['PATH']}"}
        | {name: str(value) for name, value in settings.items()}
    )


@contextmanager
def listening(command, port, **options):
    """Run a command, in a process group of its own, from when it accepts connections."""
    process = subprocess.Popen([str(word) for word in command], process_group=0, **options)

    def accepts():
        assert process.poll() is None, f"{command} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(accepts)
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Service(httpx.Client):
    """A client that also knows its server's `process`, `port` and `home`."""

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=30)

    def workers(self):
        if sys.platform != "linux":
            pytest.skip("needs /proc")
        return children(self.process.pid)


@contextmanager
def serving(home, workers=1, command=SERVE, stderr=None, **settings):
    port = free_port()
    address = ["--port", port] if "serve" in command else ["--bind", f"127.0.0.1:{port}"]
    options = {"env": environment(home, **settings), "cwd": home, "stderr": stderr}
    with (
        listening([*command, *address, "--workers", workers], port, **options) as process,
        Service(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as service,
    ):
        service.process, service.port, service.home = process, port, home
        service.get("/healthz").raise_for_status()
        yield service


@contextmanager
def redis_server(folder, port, *options):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with listening([*command, *options], port, cwd=folder, stdout=subprocess.DEVNULL) as process:
        process.url = f"redis://127.0.0.1:{port}/0"
        yield process


@contextmanager
def serving_app(app):
    """A WSGI app in this process, on the address that is yielded."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
