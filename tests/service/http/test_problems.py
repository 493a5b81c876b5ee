import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove_service.http import bodies
from tests.depth import scaled

TTT = {"game": "tic-tac-toe"}
STATUS = {"malformed_request": 400, "unknown_game": 404, "unknown_model": 404, "too_large": 413}


def assert_problem(response, code, cause=""):
    body = response.json()
    assert (body["code"], response.status_code) == (code, body["status"]), body
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert cause in body["detail"]
    assert len(body["detail"]) < 400


@pytest.mark.parametrize(
    ("route", "fields", "code", "cause"),
    [
        ("/valid-actions", {}, "invalid_request", "`game` is required"),
        ("/valid-actions", {"game": None}, "invalid_request", "`game` is required"),
        ("/valid-actions", {"game": 5}, "invalid_request", "not 5"),
        ("/valid-actions", {"game": "go" * 9000}, "unknown_game", "solitaire, tic-tac-toe"),
        ("/valid-actions", TTT | {"sate": "x........"}, "invalid_request", "'sate'"),
        ("/valid-actions", TTT | {"sate": None}, "invalid_request", "'sate'"),
        ("/valid-actions", TTT | {"budget": 0}, "invalid_request", "'budget'"),
        ("/valid-actions", TTT | {"state": None}, "invalid_state", "not null"),
        ("/valid-actions", TTT | {"state": "x" * 9000}, "invalid_state", "this has 9000"),
        ("/valid-actions", TTT | {"state": {"a1": "x"}}, "invalid_state", "or an array"),
        (
            "/valid-actions",
            TTT | {"state": "x........", "player": "x"},
            "invalid_state",
            "x's turn",
        ),
        ("/valid-actions", {"game": "solitaire", "player": "x"}, "invalid_state", "no player"),
        ("/valid-actions", TTT | {"history": [0, 0]}, "illegal_action", "history[1]"),
        ("/valid-actions", TTT | {"history": [True]}, "invalid_request", "not true"),
        ("/valid-actions", TTT | {"history": {"to": 1}}, "invalid_request", "an array"),
        ("/valid-actions", TTT | {"history": [None] * 2001}, "limit_exceeded", "up to 2000"),
        ("/step", TTT, "invalid_request", "`action` is required"),
        ("/step", TTT | {"action": True}, "invalid_request", "not true"),
        ("/step", TTT | {"action": 1.9}, "invalid_request", "not 1.9"),
        ("/step", TTT | {"action": -1}, "illegal_action", "0 (a1)"),
        ("/step", TTT | {"action": 1e300}, "invalid_request", "must be an action"),
        ("/step", TTT | {"state": "xxxoo....", "action": 5}, "illegal_action", "game is over"),
        ("/best-move", TTT | {"budget": -1}, "invalid_request", "from 0 to"),
        ("/best-move", TTT | {"budget": 1.9}, "invalid_request", "whole number"),
        ("/best-move", TTT | {"budget": 10**40}, "limit_exceeded", "from 0 to 100000"),
        ("/best-move", TTT | {"step": 1}, "invalid_request", "true or false"),
        ("/best-move", TTT | {"model": True}, "invalid_request", "a version or an alias"),
        ("/best-move", TTT | {"model": 2}, "unknown_model", "no version 2"),
        ("/best-move", TTT | {"model": 10**40}, "unknown_model", "no version"),
        ("/best-move", TTT | {"model": "9" * 9000}, "unknown_model", "has no"),
        ("/best-move", TTT | {"model": "1\n"}, "unknown_model", r"no alias '1\n'"),
    ],
)
def test_a_bad_field_gets_its_code_and_cause(live, route, fields, code, cause):
    response = live.post(route, json=fields)
    assert_problem(response, code, cause)
    assert response.status_code == STATUS.get(code, 422)


def test_an_illegal_action_comes_with_the_legal_ones(live):
    assert live.get("/step?game=solitaire&action=0").json()["actions"] == [7, 31, 44, 68]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b'{"game": "solitaire"',
        b'["solitaire"]',
        b"null",
        b"game=solitaire",
        b'{"game": "solitaire", "budget": NaN}',
        b'{"game": "solitaire", "budget": ' + b"9" * 5000 + b"}",
        b'{"game": "\\ud800"}',
        '{"game": "solitaire"}'.encode("utf-16"),
        b"[" * 30_000 + b"]" * 30_000,
    ],
    ids=lambda body: ascii(body[:36]),
)
def test_a_body_that_is_no_json_object_is_malformed(live, body):
    response = live.post("/best-move", content=body)
    assert_problem(response, "malformed_request", "JSON object")
    assert response.status_code == 400


@pytest.mark.parametrize("field", ["game", "state", "player", "history", "model", "budget"])
def test_deep_nesting_in_a_field_is_refused(live, field):
    body = f'{{"game": "solitaire", "{field}": {"[" * 1000}{"]" * 1000}}}'
    assert live.post("/best-move", content=body).status_code == 422


@pytest.mark.parametrize(
    ("method", "address", "body", "code", "cause"),
    [
        ("GET", "/valid-actions?game=solitaire&state=", "", "invalid_state", "has 0"),
        ("GET", "/step?game=tictactoe&action=1&action=2", "", "invalid_request", "twice"),
        ("GET", "/best-move?game=tictactoe&budget=1e3", "", "invalid_request", "whole number"),
        ("GET", "/best-move?game=%FF%00", "", "unknown_game", "no game"),
        (
            "GET",
            "/step?game=solitaire&action=7&history=" + "d2-d4," * 2001,
            "",
            "limit_exceeded",
            "",
        ),
        ("GET", "/best-move?game=tictactoe", '{"state": "x"}', "invalid_request", "use POST"),
        ("POST", "/best-move?state=x........", json.dumps(TTT), "invalid_request", "'state'"),
        ("GET", "/best_move", "", "not_found", "'/best_move'"),
        ("GET", "/docs/../settings.py", "", "not_found", "nothing"),
        ("PUT", "/step", "", "method_not_allowed", "GET, HEAD, OPTIONS, POST"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_address_or_method_is_a_problem_too(live, method, address, body, code, cause):
    assert_problem(live.request(method, address, content=body), code, cause)


leaves = st.none() | st.booleans() | st.integers(-2, 80) | st.floats() | st.text("xo.01 ,d2-4")
values = st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))
boards = st.text("xo.", min_size=9, max_size=9) | st.text("01", min_size=33, max_size=33)


@settings(max_examples=scaled(100))
@given(
    st.sampled_from(["/valid-actions", "/step", "/best-move"]),
    st.sampled_from(["solitaire", "tic-tac-toe"]),
    st.dictionaries(
        st.sampled_from(["state", "player", "history", "action", "model", "step"]),
        boards | values,
        max_size=2,
    ),
)
def test_no_input_gives_a_500(live, route, game, fields):
    cheap = {"budget": 20} if route == "/best-move" else {}
    assert live.post(route, content=json.dumps({"game": game} | cheap | fields)).status_code < 500


def test_a_fault_of_ours_is_a_problem_that_gives_nothing_away(client, monkeypatch):
    monkeypatch.setattr(bodies, "_heading", lambda *_: {}["secret"])
    response = client.get("/valid-actions?game=solitaire")
    assert (response.status_code, response.json["code"]) == (500, "internal_error")
    assert "secret" not in response.text


@pytest.mark.parametrize(
    "body",
    [
        '{"game": "tic-tac-toe", "state": "x........", "state": "........."}',
        '{"game": "tic-tac-toe", "marks": {"x": 1, "x": 2, "o": 0, "empty": -1}}',
    ],
)
def test_a_key_that_stands_twice_is_refused(client, body):
    response = client.post("/best-move", data=body)
    assert (response.status_code, "twice" in response.json["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("seed", "status"),
    [(2**64 - 1, 200), (-(2**63), 200), (2**64, 422), (-(2**63) - 1, 422), (10**30 + 1, 422)],
)
def test_a_seed_is_the_same_by_get_and_by_post_or_is_refused(client, seed, status):
    asked = {"game": "tic-tac-toe", "level": "easy", "seed": seed}
    get, post = client.get("/best-move", query_string=asked), client.post("/best-move", json=asked)
    assert (get.status_code, get.json) == (status, post.json)
