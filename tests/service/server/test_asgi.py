"""`bestmove serve` beside Flask alone under gunicorn's plain WSGI worker."""

import http.client
import json
import random
import re
import socket
import time
from contextlib import closing

import pytest

from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE
from tests.processes import BIN, eventually, serving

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
        ("GET", "/healthz", None),
        ("GET", "/models/solitaire/7", None),
        ("PUT", "/models/solitaire/aliases/active", '{"version": 1}'),
        ("GET", "/é", None),
        ("GET", "/", None),
        ("GET", "/docs/swagger-ui.css", None),
    ],
)
def test_the_front_gives_flasks_status_headers_and_body(alone, fronted, method, address, body):
    for each in (alone, fronted):  # an earlier test may have asked only one of them the same
        each.request(method, address, content=body, headers={"Origin": "https://first.example"})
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


def exchange(connection, *pieces):
    """The reply to a request that is sent in these pieces, without what differs each time."""
    for piece in pieces:
        connection.sendall(piece)
        time.sleep(0.02)
    response = http.client.HTTPResponse(connection)
    response.begin()
    headers = [each for each in response.getheaders() if each[0] not in ("date", "x-request-id")]
    return response.status, headers, response.read()


def post(state, more=b""):
    body = b'{"game": "tic-tac-toe", "state": "%b"}' % state
    return b"POST /best-move HTTP/1.1\r\nHost: x\r\n%bContent-Length: %d\r\n\r\n%b" % (
        more,
        len(body),
        body,
    )


def test_a_kept_connection_gets_the_replies_that_a_new_one_does(fronted):
    requests = [
        *(post(state) for state in (b"x........", b".x.......", b"xxxxx....", b"x")),
        post(b"x........", b"Origin: https://game.example\r\n"),
        b"GET /best-move?game=tic-tac-toe HTTP/1.1\r\nHost: x\r\n\r\n",
        b"GET /best-move?game=tic-tac-toe HTTP/1.1\r\nHost: x\r\nIf-None-Match: *\r\n\r\n",
        b"PUT /best-move?game=tic-tac-toe HTTP/1.1\r\nHost: x\r\n\r\n",
    ]
    expected = {}
    for request in requests * 3:
        with fronted.connect() as new:
            expected[request] = exchange(new, request)
    rng = random.Random(0)
    with fronted.connect() as kept:
        for request in rng.choices(requests, k=25):
            cut = rng.randrange(1, len(request))
            for pieces in ([request], [request], [request[:cut], request[cut:]]):
                assert exchange(kept, *pieces) == expected[request]


def test_a_body_that_looks_like_a_known_request_stays_a_body(fronted):
    known = post(b"x........")
    head = b"POST /step HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(known)
    with fronted.connect() as connection:
        assert [exchange(connection, known)[0] for _ in range(4)] == [200] * 4
        assert exchange(connection, head[:25], head[25:], known)[0] == 400


def test_a_blank_line_may_come_before_each_repeat(fronted):
    with fronted.connect() as connection:
        statuses = [exchange(connection, b"\r\n", post(b"x........"))[0] for _ in range(2)]
        statuses += [exchange(connection, post(b"x........"))[0] for _ in range(2)]
        statuses += [exchange(connection, b"\r\n", post(b"x........"))[0] for _ in range(3)]
    assert statuses == [200] * 7


def test_pipelined_repeats_are_answered_in_their_order(fronted):
    slow = b"GET /best-move?game=solitaire&state=0%b HTTP/1.1\r\nHost: x\r\n\r\n" % (b"1" * 32)
    known = b"GET /best-move?game=tic-tac-toe HTTP/1.1\r\nHost: x\r\n\r\n"
    with fronted.connect() as connection:
        for _ in range(4):
            exchange(connection, known)
        for request in (slow, known + known, known):
            connection.sendall(request)
            time.sleep(0.01)
        received = b""
        while len(games := re.findall(rb'{"game":"([a-z-]+)"', received)) < 4:
            received += connection.recv(65536)
    assert games == [b"solitaire", *[b"tic-tac-toe"] * 3]


def test_every_repeat_is_counted_and_has_an_id_of_its_own(fronted):
    def hits():
        return float(re.search(r'hits_total{tier="memory"} (.*)', fronted.get("/metrics").text)[1])

    for _ in range(2):
        fronted.get("/step?game=solitaire&action=7")
    before = hits()
    replies = [fronted.get("/step?game=solitaire&action=7") for _ in range(20)]
    assert {fronted.get("/healthz").status_code for _ in range(3)} == {200}  # no hit of a cache
    assert hits() - before == len({each.headers["X-Request-Id"] for each in replies}) == 20


def test_a_preloaded_wsgi_app_follows_a_switch(tmp_path, registry):
    command = [BIN / "gunicorn", "--no-control-socket", "--preload", "bestmove_service.wsgi:app"]
    with serving(tmp_path, command=command) as service:
        registry.push(TIC_TAC_TOE, perfect(2), {})
        registry.switch(TIC_TAC_TOE, "active", 2)
        eventually(lambda: service.get("/readyz").json()["serving"]["tic-tac-toe"] == 2)
