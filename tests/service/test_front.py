"""`bestmove serve` beside Flask alone under gunicorn's plain WSGI worker."""

import http.client
import json
import socket
from contextlib import closing

import pytest

from tests.processes import BIN, serving

LIMIT = 64 * 1024


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    command = [BIN / "gunicorn", "--no-control-socket", "bestmove_service.wsgi:app"]
    with serving(tmp_path_factory.mktemp("alone"), command=command) as service:
        yield service


@pytest.fixture(scope="module")
def fronted(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("fronted")) as service:
        yield service


@pytest.fixture(params=["alone", "fronted"])
def either(request):
    return request.getfixturevalue(request.param)


def essence(response):
    headers = dict(response.headers)
    for name in ("date", "server", "connection", "x-request-id"):
        headers.pop(name, None)
    return response.status_code, headers, response.content


@pytest.mark.parametrize(
    ("method", "address", "body"),
    [
        ("GET", "/best-move?game=solitaire&step=1", None),
        ("HEAD", "/valid-actions?game=solitaire", None),
        ("POST", "/best-move", '{"game": "tic-tac-toe"}'),
        ("POST", "/step", '{"game": "solitaire", "action": 7}'),
        ("POST", "/step", '{"game": "solitaire", "action": 8}'),
        ("POST", "/step", "{"),
        ("OPTIONS", "/games", None),
        ("GET", "/games", None),
        ("GET", "/models/solitaire/7", None),
        ("PUT", "/models/solitaire/aliases/active", '{"version": 1}'),
        ("GET", "/é", None),
        ("GET", "/", None),
        ("GET", "/docs/swagger-ui.css", None),
    ],
)
def test_the_front_gives_flasks_status_headers_and_body(alone, fronted, method, address, body):
    for headers in [{}, {"Origin": "https://game.example"}, {"If-None-Match": "*"}] * 3:
        theirs, ours = (
            essence(each.request(method, address, content=body, headers=headers))
            for each in (alone, fronted)
        )
        for _, reply_headers, _ in (theirs, ours):  # listed from a set, in no fixed order
            reply_headers["allow"] = sorted(reply_headers.get("allow", "").split(", "))
        assert ours == theirs


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(LIMIT, 200), (LIMIT + 1, 413), (LIMIT + 2, 413)])
def test_the_limit_on_a_body_is_exact(either, size, status, chunked):
    body = b'{"game": "solitaire"}'.ljust(size)
    response = either.post("/valid-actions", content=iter([body]) if chunked else body)
    assert response.status_code == status


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_far_too_much_before_reading_still_gets_its_413(fronted, chunked):
    body = b" " * 30_000_000
    with closing(http.client.HTTPConnection("127.0.0.1", fronted.port)) as connection:
        connection.request("POST", "/step", iter([body]) if chunked else body)
        response = connection.getresponse()
        assert (response.status, response.headers["Connection"]) == (413, "close")
        assert json.load(response)["code"] == "too_large"


def test_an_announced_excess_is_refused_before_it_is_sent(either):
    with either.connect() as connection:
        connection.sendall(b"POST /step HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_shorter_than_its_length_is_never_answered_as_whole(either):
    with either.connect() as connection:
        head = b"POST /valid-actions HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n"
        connection.sendall(head + b'{"game": "solitaire"}')
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(12) in (b"", b"HTTP/1.1 400")
