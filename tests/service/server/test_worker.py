import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest

from bestmove_registry.errors import InvalidSetting
from bestmove_service.settings import Settings
from tests.onnx_models import perfect, untrained
from tests.positions import SOLITAIRE
from tests.processes import children, eventually, serving

HEAD = b"POST /valid-actions HTTP/1.1\r\nHost: x\r\nContent-Length: 21\r\n\r\n"
IMPATIENT = """
import bestmove_service.server.connection
from bestmove_cli.main import main
bestmove_service.server.connection.STALL_SECONDS = 1
main()
"""


def refuses_connections(service):
    try:
        service.connect().close()
    except ConnectionError:
        return True


def test_stalled_clients_hold_up_nobody_and_are_dropped(tmp_path):
    command = [sys.executable, "-c", IMPATIENT, "serve"]
    with serving(tmp_path, command=command) as service, ExitStack() as stack:
        stalled = [stack.enter_context(service.connect()) for _ in range(201)]
        for connection, start in zip(stalled, [b"", HEAD[:30], HEAD + b"{"] * 67, strict=True):
            connection.sendall(start)
        assert service.get("/best-move?game=solitaire").status_code == 200
        for connection in stalled:
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""


def test_an_idle_connection_is_no_stall_and_stays_for_as_long_as_is_set(tmp_path):
    command = [sys.executable, "-c", IMPATIENT, "serve"]
    with serving(tmp_path, command=command, BESTMOVE_KEEP_ALIVE=4) as service:
        connection = HTTPConnection("127.0.0.1", service.port, timeout=30)
        for idle in (0, 2.2):
            time.sleep(idle)
            connection.request("GET", "/healthz")
            assert connection.getresponse().read()
        assert connection.sock.recv(1) == b""
    assert Settings.read({}).keep_alive == 75
    with pytest.raises(InvalidSetting, match="BESTMOVE_KEEP_ALIVE"):
        Settings.read({"BESTMOVE_KEEP_ALIVE": "75s"})


def test_a_client_that_reads_no_reply_is_dropped(tmp_path):
    command = [sys.executable, "-c", IMPATIENT, "serve"]
    with serving(tmp_path, command=command) as service, service.connect() as deaf:

        def dropped():
            try:
                deaf.sendall(b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: x\r\n\r\n")
            except ConnectionError:
                return True

        eventually(dropped)
        assert service.get("/healthz").status_code == 200


def test_a_stop_finishes_a_started_request_and_waits_for_no_idle_socket(tmp_path):
    with serving(tmp_path) as service, service.connect() as idle, service.connect() as busy:
        busy.sendall(HEAD)
        service.get("/healthz")  # by its reply, the worker has read what came before
        service.process.terminate()
        assert idle.recv(1) == b""
        busy.sendall(b'{"game": "solitaire"}')
        assert busy.recv(12) == b"HTTP/1.1 200"
        assert service.process.wait(30) == 0


def test_a_stop_finishes_a_push_and_a_request_that_is_still_in_its_headers(
    tmp_path, registry, operator
):
    with serving(tmp_path) as service, service.connect() as slow, ThreadPoolExecutor() as pool:
        push = pool.submit(service.post, "/models/tictactoe", content=perfect(2), headers=operator)
        slow.sendall(HEAD[:30])
        eventually(lambda: children(service.workers()[0]))
        os.killpg(service.process.pid, signal.SIGTERM)  # to the exam's process too
        assert push.result().status_code == 201
        eventually(lambda: refuses_connections(service))
        slow.sendall(HEAD[30:] + b'{"game": "solitaire"}')
        assert slow.recv(12) == b"HTTP/1.1 200"
        assert service.process.wait(30) == 0
    assert registry.workers() == []


def test_neither_a_steady_upload_nor_a_wait_for_the_exam_is_a_stall(tmp_path, operator):
    def slowly():
        for _ in range(8):
            yield bytes(100_000)
            time.sleep(0.4)

    command = [sys.executable, "-c", IMPATIENT, "serve"]
    with serving(tmp_path, command=command) as service:
        for body, status in [(slowly(), 422), (untrained(SOLITAIRE), 201)]:
            response = service.post("/models/solitaire", content=body, headers=operator)
            assert response.status_code == status


def test_a_killed_worker_is_replaced_even_while_the_registry_is_away(tmp_path):
    with serving(tmp_path) as service:

        def readiness():
            with suppress(httpx.TransportError):
                return service.get("/readyz").raise_for_status().json()["registry"]

        away = (tmp_path / "registry.sqlite").rename(tmp_path / "away")
        [worker] = service.workers()
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: worker not in service.workers() and readiness() == "down")
        assert service.get("/best-move?game=chess&budget=0").status_code == 200
        away.rename(tmp_path / "registry.sqlite")
        eventually(lambda: readiness() == "up")


def test_a_worker_does_not_load_torch(live):
    [worker] = live.workers()
    libraries = Path(f"/proc/{worker}/maps").read_text()
    assert "/onnxruntime/" in libraries
    assert "/torch/" not in libraries


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"GET /healthz?%b HTTP/1.1\r\n\r\n" % (b"a" * 17_000), b"414"),
        (b"GET /healthz HTTP/1.1\r\nCookie: %b\r\n\r\n" % (b"a" * 9000), b"431"),
        (b"GET /healthz HTTP/1.1\r\nCookie: " + b"a" * 66_000, b"431"),
        (b"GET /healthz HTTP/1.1\r\nCookie: %b\r\n\r\n" % (b"a" * 8000), b"200"),
    ],
    ids=["address", "header", "endless header", "within the limits"],
)
def test_a_head_past_its_limit_is_refused(live, head, status):
    with live.connect() as connection:
        connection.sendall(head)
        assert connection.recv(12) == b"HTTP/1.1 " + status


def test_a_post_that_offers_http_2_keeps_its_body(live):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AA"}
    for state in ("x........", "xo......."):
        reply = live.post("/best-move", json={"game": "tictactoe", "state": state}, headers=offer)
        assert reply.json()["state"] == state


def test_a_worker_whose_gunicorn_is_killed_gives_up_the_port(tmp_path):
    with serving(tmp_path) as service:
        service.process.kill()
        eventually(lambda: refuses_connections(service))


def test_on_a_terminal_the_log_is_for_people(tmp_path):
    screen, terminal = os.openpty()
    with serving(tmp_path, stderr=terminal) as service:
        service.get("/%1B[2J")
        shown = ""
        while "404" not in shown:
            shown += os.read(screen, 4096).decode()
    assert f"Serving at http://127.0.0.1:{service.port}" in shown
    assert f"Registry: {tmp_path / 'registry.sqlite'}" in shown
    assert r"GET /\x1b[2J 404 " in shown
    assert "{" not in shown
