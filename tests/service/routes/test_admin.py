from datetime import timedelta
from io import BytesIO

import pytest

from bestmove.games.built_in import GAMES
from bestmove.starters import starter
from bestmove_registry.auth.scopes import Scope
from bestmove_service.telemetry.requests import template
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import bearer

AT = "/models/tic-tac-toe"
ANYONE = {"publish", "promote", "operate"}
FORCED = {"version": 3, "force": True, "reason": "a test"}


@pytest.mark.parametrize(
    ("method", "path", "sent", "scopes"),
    [
        ("POST", AT, {"data": perfect(4)}, {"publish", "operate"}),
        ("PUT", f"{AT}/aliases/candidate", {"json": {"version": 3}}, {"publish", "operate"}),
        ("PUT", f"{AT}/aliases/candidate", {"json": FORCED}, {"operate"}),
        ("PUT", f"{AT}/aliases/active", {"json": {"version": 3}}, {"promote", "operate"}),
        ("PUT", f"{AT}/aliases/active", {"json": FORCED}, {"operate"}),
        ("PUT", f"{AT}/aliases/canary", {"json": {"version": 3}}, {"operate"}),
        ("DELETE", f"{AT}/aliases/candidate", {}, {"operate"}),
        ("POST", f"{AT}/rollback", {"json": {"expect": 2}}, {"operate"}),
        ("GET", f"{AT}/2/model.onnx", {}, ANYONE),
        ("GET", f"{AT}/history", {}, ANYONE),
        ("GET", "/status", {}, ANYONE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_a_live_token_of_the_right_scope_gets_in(registry, client, method, path, sent, scopes):
    for number in (2, 3):
        registry.push(GAME, perfect(number), {})
    for alias in ("active", "candidate"):
        registry.switch(GAME, alias, 2)
    tokens = {scope: registry.tokens.create(scope, [scope]) for scope in Scope}
    revoked = registry.tokens.create("old", list(Scope))
    registry.tokens.revoke("old")

    def ask(headers):
        return client.open(path, method=method, headers=headers, **sent)

    before = registry.history(GAME)
    basic = {"Authorization": f"Basic {tokens['operate']}"}
    for headers in ({}, basic, *map(bearer, ("", "é", revoked))):
        response = ask(headers)
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    for scope in ANYONE - scopes:
        assert ask(bearer(tokens[scope])).json["code"] == "forbidden"
    assert registry.history(GAME) == before
    for scope in scopes:
        assert ask(bearer(tokens[scope])).status_code in (200, 201)


def test_every_write_is_guarded_and_the_token_comes_before_any_other_fault(make_client):
    client = make_client(training=True)
    for rule in client.application.url_map.iter_rules():
        methods = rule.methods - {"HEAD", "OPTIONS"}
        if rule.endpoint.startswith(("admin.", "training.")):
            path = template(rule.rule).format(game="go", version="x", alias="A", id="x")
            assert client.open(f"{path}?x", method=methods.pop(), data="{").status_code == 401
        else:
            assert methods == {"GET"} or rule.endpoint.startswith(("play.", "outcomes."))


def test_only_routes_that_need_no_token_are_open_to_other_origins(client, operator):
    def allowed(method, path):
        headers = operator | {"Origin": "https://game.example"}
        return (
            "Access-Control-Allow-Origin"
            in client.open(path, method=method, headers=headers).headers
        )

    assert all(allowed("GET", path) for path in ("/models", AT, f"{AT}/1", f"{AT}/9", "/metrics"))
    assert not allowed("GET", "/status")
    assert not allowed("POST", f"{AT}/rollback")
    assert not allowed("OPTIONS", f"{AT}/aliases/active")
    asking = {"Origin": "https://game.example", "Access-Control-Request-Method": "POST"}
    assert "Access-Control-Allow-Origin" not in client.options(AT, headers=asking).headers


def test_a_refusal_gives_both_grades_and_positions_that_the_service_really_gets_wrong(
    client, operator
):
    pushed = client.post(AT, data=untrained(GAME), headers=operator)
    assert (pushed.status_code, pushed.location) == (201, "tic-tac-toe/2")
    refusal = client.put(f"{AT}/aliases/active", json={"version": 2}, headers=operator)
    assert (refusal.status_code, refusal.json["code"]) == (409, "gate_failed")
    assert refusal.json["reasons"] == client.get(f"{AT}/2").json["gate"]["reasons"]
    assert refusal.json["active_grade"] == client.get(f"{AT}/active").json["grade"]
    assert len(refusal.json["grade"]["mistakes"]) == 3
    for mistake in refusal.json["grade"]["mistakes"]:
        asked = {"game": GAME.id, "state": mistake["state"], "budget": mistake["budget"]}
        assert (
            client.post("/best-move", json=asked | {"model": 2}).json["name"] == mistake["played"]
        )
        assert client.post("/best-move", json=asked).json["name"] in mistake["right"]


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("PUT", "aliases/active", "{}", "`version` is required"),
        ("PUT", "aliases/active", '{"version": true}', "a version's number"),
        ("PUT", "aliases/active", '{"version": 1, "expected": 1}', "'expected'"),
        ("PUT", "aliases/active", '{"version": 1, "force": "no"}', "true or false"),
        ("PUT", "aliases/my_canary", '{"version": 1}', "An alias is"),
        ("POST", "rollback?expect=2", "", "in the body"),
        ("DELETE", "aliases/canary?expect=2", "", "'expect'"),
        ("GET", "history?limit=1001", "", "from 1 to 1000"),
        ("GET", "history?page=2", "", "'page'"),
    ],
)
def test_a_field_that_would_be_misread_or_ignored_is_refused(
    client, operator, method, path, body, cause
):
    response = client.open(f"{AT}/{path}", method=method, data=body, headers=operator)
    assert response.status_code == 422
    assert cause in response.json["detail"]


def test_anyone_may_list_every_game(client):
    games = client.get("/models").json["games"]
    assert [each["game"] for each in games] == [game.id for game in GAMES]
    assert games[1] == {"game": GAME.id} | client.get("/models/TicTacToe").json


@pytest.mark.parametrize("body", [None, {}, {"expect": None}])
def test_a_rollback_that_could_not_be_retried_safely_is_refused(client, operator, body):
    response = client.post("/models/tic-tac-toe/rollback", json=body, headers=operator)
    assert (response.status_code, "`expect` is required" in response.json["detail"]) == (422, True)


def test_a_push_says_in_its_reply_that_its_card_was_not_stored(client, operator):
    form = {"model": (BytesIO(starter(GAME).model), "m.onnx"), "card": '{"name": "second"}'}
    reply = client.post("/models/tic-tac-toe", data=form, headers=operator).json
    assert (reply["name"], "card was not stored" in reply["warning"]) == ("starter", True)


def test_notes_tags_and_metadata_are_read_only_with_a_token(client, operator):
    path, edit = "/models/tic-tac-toe", {"notes": "a secret", "tags": {"secret": "yes"}}
    assert client.patch(f"{path}/1", json=edit).status_code == 401
    assert client.patch(f"{path}/active", json=edit, headers=operator).json["tags"] == edit["tags"]
    for each in ("/models", path, f"{path}/1"):
        for headers, shown in ((None, False), (bearer("wrong"), False), (operator, True)):
            text = client.get(each, headers=headers).text
            assert ("secret" in text, "producer_name" in text) == (shown, shown)
    assert client.get(f"{path}?tag=secret").status_code == 401
    assert len(client.get(f"{path}?tag=secret:yes", headers=operator).json["versions"]) == 1


def test_a_version_may_be_sent_as_text(client, operator):
    reply = client.put("/models/chess/aliases/canary", json={"version": "1"}, headers=operator)
    assert reply.json["version"] == 1


def test_a_token_for_one_game_does_nothing_in_another_and_its_use_is_noted(client, registry):
    headers = bearer(registry.tokens.create("chess", [Scope.OPERATE], ["chess"]))
    for game, status, tags in (("CHESS", 200, {}), ("checkers", 403, None)):
        for method, path in (("GET", "history"), ("GET", "1/model.onnx"), ("DELETE", "rollout")):
            assert (
                client.open(f"/models/{game}/{path}", method=method, headers=headers).status_code
                == status
            )
        assert client.get(f"/models/{game}/1", headers=headers).json["tags"] == tags
    assert client.get("/models", headers=headers).text.count("producer_name") == 1
    assert registry.tokens.listing()[0].last_used_at


def test_an_expired_token_is_refused(client, registry):
    token = registry.tokens.create("brief", [Scope.OPERATE], lifetime=timedelta(microseconds=1))
    assert "expired at" in client.get("/status", headers=bearer(token)).json["detail"]
    assert registry.tokens.revoke(token) == "brief"


def test_the_status_names_the_token_that_asked(client, registry):
    token = registry.tokens.create("nightly", [Scope.PUBLISH], ["chess"])
    told = client.get("/status", headers=bearer(token)).json["token"]
    assert told == {"name": "nightly", "scopes": ["publish"], "games": ["chess"]}
