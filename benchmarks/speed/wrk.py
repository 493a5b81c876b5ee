"""Puts a server on loopback under load."""

import json
import signal
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import httpx

from tests.processes import program

CONNECTIONS = 32


class Request(NamedTuple):
    path: str
    body: bytes = b""  # with one, it is a POST
    client: str = ""  # an address to come from, as a proxy on loopback would give it
    token: str = ""

    @property
    def method(self) -> str:
        return "POST" if self.body else "GET"

    def send(self, client: httpx.Client) -> httpx.Response:
        headers = {"Content-Type": "application/json", "X-Forwarded-For": self.client or "::1"}
        return client.request(self.method, self.path, content=self.body, headers=headers)

    def wire(self) -> bytes:
        head = f"{self.method} {self.path} HTTP/1.1\r\nHost: localhost\r\n"
        if self.token:
            head += f"Authorization: Bearer {self.token}\r\n"
        if self.client:
            head += f"X-Forwarded-For: {self.client}\r\n"
        if self.body:
            head += f"Content-Type: application/json\r\nContent-Length: {len(self.body)}\r\n"
        return f"{head}\r\n".encode() + self.body


@dataclass
class Load:
    requests: int = 0
    failed: int = 0
    seconds: float = 0
    p50: float = 0  # milliseconds
    p99: float = 0

    @property
    def rate(self) -> float:
        return self.requests / self.seconds


def load(port: int, requests: Iterable[Request], seconds: int) -> Load:
    """Send the requests in turn, and over again, for this long."""
    with loading(port, requests, seconds=seconds) as result:
        return result


@contextmanager
def loading(
    port: int, requests: Iterable[Request], connections: int = CONNECTIONS, seconds: int = 0
) -> Iterator[Load]:
    """The result is filled in as the block is left. With no `seconds`, that ends the load."""
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"\0".join(each.wire() for each in requests))
        flags = ["-t1", f"-c{connections}", f"-d{seconds or '1h'}", "--timeout=30"]
        script = ["-s", Path(__file__).with_name("replay.lua")]
        command = [program("wrk"), *flags, *script, f"http://127.0.0.1:{port}", "--", file.name]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as wrk:
            try:
                yield (result := Load())
            finally:
                if not seconds:
                    wrk.send_signal(signal.SIGINT)
            vars(result).update(json.loads(wrk.communicate()[0].splitlines()[-1]))


def warm(port: int, requests: Sequence[Request]) -> None:
    """Until each worker has very likely seen each request twice, however slow the machine."""
    sent = 0
    while sent < 30 * len(requests):
        sent += load(port, requests, 1).requests
