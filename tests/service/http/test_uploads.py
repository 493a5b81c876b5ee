"""Pushes as curl and other clients send them, to `bestmove serve` and to Flask alone."""

import http.client
import json
import socket
import subprocess
from contextlib import closing

import pytest

from bestmove.loading import MAX_MODEL_BYTES
from bestmove.starters import starter
from bestmove_registry.auth.scopes import Scope
from tests.databases import open_registry
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import BIN, bearer, program, serving

AT = "/models/tic-tac-toe"
STORED = starter(GAME).model  # it needs no exam
NAMELESS = (
    b'--b\r\nContent-Disposition: form-data; name="model"; filename="m"\r\n\r\n?\r\n'
    b"--b\r\nContent-Disposition: form-data\r\n\r\n?\r\n--b--\r\n"
)
WSGI = [BIN / "gunicorn", "--no-control-socket", "bestmove_service.wsgi:app"]


@pytest.fixture(scope="module", params=[{}, {"command": WSGI}], ids=["fronted", "alone"])
def service(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("uploads")
    with serving(home, **request.param) as service:
        service.token = open_registry(home / "registry.sqlite").tokens.create("ci", [Scope.PUBLISH])
        service.headers = bearer(service.token)
        yield service


def head(length, token, more=""):
    lines = f"POST {AT} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n{more}"
    return f"{lines}Authorization: Bearer {token}\r\n\r\n".encode()


def test_one_curl_pushes_a_form_or_the_raw_file(service, tmp_path):
    (tmp_path / "m.onnx").write_bytes(perfect(2))
    (tmp_path / "m.json").write_text('{"name": "naïve"}\r\n', encoding="utf-8-sig")

    def curl(*words):
        command = [program("curl"), "-sw", "%{http_code}", "--oauth2-bearer", service.token, *words]
        printed = subprocess.check_output([*command, f"{service.base_url}{AT}"], cwd=tmp_path)
        return int(printed[-3:]), json.loads(printed[:-3])

    status, record = curl("-Fmodel=@m.onnx", "-Fcard=@m.json")
    assert (status, record["version"], record["name"]) == (201, 2, "naïve")
    for words in (
        ["-Fmodel=@m.onnx", "-Fcard=<m.json"],
        ["-Fmodel=@m.onnx"],
        ["--data-binary", "@m.onnx"],
        ["-HTransfer-Encoding: chunked", "-HExpect: 100-continue", "--data-binary", "@m.onnx"],
    ):
        assert curl(*words) == (200, record)
    assert service.get(f"{AT}/2/model.onnx").content == perfect(2)
    status, problem = curl("-Fmodel=m.onnx")
    assert (status, "It has the text 'model'" in problem["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"files": {"file": STORED}}, 422, "the file 'file'"),
        ({"files": [("model", STORED)] * 2}, 422, "the file 'model' and the file 'model'"),
        ({"files": {"model": STORED}, "data": {"name": "x"}}, 422, "the text 'name'"),
        ({"files": {"model": STORED, "card": b"{"}}, 422, "not valid JSON"),
        ({"files": {"model": STORED, "card": bytes(2**20 + 1)}}, 413, "1 MiB"),
        ({"files": {"model": STORED}, "data": {"card": " " * (2**20 + 1)}}, 413, "1 MiB"),
        ({"content": STORED, "params": {"activate": 1}}, 422, "takes no query"),
        ({"content": STORED, "headers": {"Content-Type": "multipart/form-data"}}, 422, "no part"),
        (
            {"content": NAMELESS, "headers": {"Content-Type": "multipart/form-data; boundary=b"}},
            422,
            "null",
        ),
        ({}, 422, "not a whole ONNX file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_push_that_is_put_together_wrongly_is_told_how(service, sent, status, cause):
    response = service.post(AT, **sent)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


@pytest.mark.parametrize("form", ["chunked", "multipart"])
@pytest.mark.parametrize(("excess", "code"), [(0, "invalid_model"), (1, "too_large")])
def test_the_limit_on_a_model_is_exact(service, form, excess, code):
    model = bytes(MAX_MODEL_BYTES + excess)
    sent = {"files": {"model": model}} if form == "multipart" else {"content": iter([model])}
    assert service.post(AT, **sent).json()["code"] == code


@pytest.mark.parametrize("length", [100, 10**7])
def test_a_wrong_token_is_refused_before_a_byte_of_the_upload_is_sent(service, length):
    with service.connect() as connection:
        connection.sendall(head(length, "wrong"))
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_an_announced_excess_is_refused_before_it_is_sent(service):
    with service.connect() as connection:
        connection.sendall(head(MAX_MODEL_BYTES + 1, service.token))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_upload_that_is_cut_off_is_not_stored_though_its_start_is_a_model(service):
    with service.connect() as connection:
        connection.sendall(head(len(perfect(3)) + 9, service.token) + perfect(3))
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(12) in (b"", b"HTTP/1.1 400")
    assert service.post(AT, content=perfect(3)).status_code == 201


def test_a_client_that_sends_it_all_before_reading_still_gets_its_401(live):
    with closing(http.client.HTTPConnection("127.0.0.1", live.port)) as connection:
        connection.request("POST", AT, bytes(30_000_000))
        response = connection.getresponse()
        assert (response.status, response.headers["Connection"]) == (401, "close")
