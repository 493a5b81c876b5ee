"""The commands with BESTMOVE_URL set."""

import json
import os
from pathlib import Path

import httpx
import pytest
from werkzeug import Response
from werkzeug.utils import redirect

from tests.databases import sql
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import free_port, serving_app

PUSH = ("models", "push", "tic-tac-toe")
NOWHERE = {"BESTMOVE_URL": f"http://127.0.0.1:{free_port()}"}


@pytest.fixture(autouse=True)
def files(bestmove, registry_file):
    Path("good.onnx").write_bytes(perfect(2))
    Path("weak.onnx").write_bytes(untrained(GAME))
    yield
    assert not registry_file.exists(), "a command meant for a server opened the local registry"


def test_a_ci_job_goes_live_only_through_the_gate_and_with_the_right_token(bestmove, server):
    ci = server.settings("publish", "promote")
    weak = bestmove(*PUSH, "weak.onnx", "--activate", "--json", **ci)
    assert (weak.exit_code, json.loads(weak.stdout)["version"]) == (3, 2)
    assert weak.stderr.startswith(f"Registry: {server.base_url}")
    assert weak.stderr.count("instead of") == 3
    assert bestmove(*PUSH, "weak.onnx", **ci).exit_code == 0

    for settings in (server.settings(), server.settings("publish")):
        assert bestmove(*PUSH, "good.onnx", "--activate", **settings).exit_code == 4
    good = bestmove(*PUSH, "good.onnx", "--activate", "--wait", "--reason", "a commit", **ci)
    assert (good.exit_code, "2 of 2" in good.stderr) == (0, True)
    for _ in range(20):
        games = server.get("/games", headers={"Connection": "close"}).json()["games"]
        assert games[1]["active"] == 3

    assert bestmove("models", "rollback", "tic-tac-toe", **ci).exit_code == 4
    assert (
        bestmove("models", "rollback", "tic-tac-toe", **server.settings("operate")).exit_code == 0
    )
    assert bestmove(*PUSH, "good.onnx", "--activate", **ci).exit_code == 3
    events = json.loads(bestmove("models", "history", "tic-tac-toe", "--json", **ci).stdout)[
        "events"
    ]
    assert [(each["actor"], each["reason"]) for each in events[1:3]] == [
        ("operate", None),
        ("publish promote", "a commit"),
    ]
    assert (events[0]["event"], events[0]["actor"]) == ("refused", "publish promote")


def test_a_pull_request_gets_the_verdict_with_no_token(bestmove, server):
    def verdict(model, *scopes):
        words = ("evaluate", "tic-tac-toe", model, "--against", "active")
        return bestmove(*words, **server.settings(*scopes))

    assert [verdict(each).exit_code for each in ("good.onnx", "weak.onnx", "1")] == [0, 3, 0]
    push = ("models", "push", "tic-tac-toe", "good.onnx", "--activate")
    assert bestmove(*push, **server.settings("operate")).exit_code == 0  # a starter needs no token
    stale = json.dumps({"exam": "tic-tac-toe/exam-0/search-0", "score": 0})
    sql(server.home / "registry.sqlite", "UPDATE versions SET grade = :grade", grade=stale)
    assert "was graded on tic-tac-toe/exam-0" in verdict("weak.onnx").stderr
    assert "scores 100.00%" in verdict("weak.onnx", "publish").stderr


def test_train_pushes_and_finds_a_wrong_token_before_it_starts(bestmove, server):
    words = ("train", "tic-tac-toe", "--hidden", "4", "--rounds", "1", "--push", "--json")
    refused = bestmove(*words, **server.settings())
    assert (refused.exit_code, Path("tic-tac-toe.onnx").exists()) == (4, False)
    assert json.loads(bestmove(*words, **server.settings("publish")).stdout)["version"] == 2
    record, model = server.registry.fetch(GAME, 2)
    assert (model, record.card["seed"]) == (Path("tic-tac-toe.onnx").read_bytes(), 0)


@pytest.mark.parametrize(
    ("answer", "code", "cause"),
    [
        (Response("<h1>Bad Gateway</h1>", 502), 5, "502"),
        (Response("<h1>Welcome</h1>"), 5, "Check BESTMOVE_URL"),
        (Response("{}"), 5, "lacks"),
        (redirect("https://127.0.0.1/", 308), 5, "points to https://127.0.0.1/"),
        (Response("<h1>Too large</h1>", 413), 1, "proxy"),
    ],
)
def test_an_answer_from_something_else_is_not_taken_for_success(bestmove, answer, code, cause):
    with serving_app(answer) as address:
        for words in ([*PUSH, "weak.onnx"], ["models", "list"], ["models", "history", "solitaire"]):
            run = bestmove(*words, BESTMOVE_URL=address)
            assert (run.exit_code, cause in run.stderr) == (code, True)


def test_a_server_that_is_not_there_has_an_exit_code_of_its_own(bestmove):
    assert bestmove(*PUSH, "good.onnx", **NOWHERE).exit_code == 5


@pytest.mark.parametrize("settings", [{"BESTMOVE_URL": ""}, {"BESTMOVE_TOKEN": "t"}])
def test_half_of_a_servers_settings_is_a_mistake(bestmove, settings):
    assert bestmove(*PUSH, "good.onnx", **settings).exit_code == 2


@pytest.mark.parametrize(
    "command",
    [
        "tokens create ci --scope publish",
        "tokens list",
        "tokens revoke ci",
        "backup new.backup",
        "restore good.onnx",
        "models prune tic-tac-toe --keep 1",
    ],
)
def test_a_local_command_refuses_while_a_server_is_meant(bestmove, command):
    run = bestmove(*command.split(), **NOWHERE)
    assert (run.exit_code, "BESTMOVE_URL is set" in run.stderr) == (2, True)


def test_a_token_goes_to_another_host_in_plain_http_only_if_that_is_allowed(bestmove, monkeypatch):
    def answer(transport, request):
        sent.append(request.headers.get("Authorization"))
        return httpx.Response(200, json={"events": []})

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    sent, command = [], ("models", "history", "chess")
    settings = {"BESTMOVE_URL": "http://bestmove.example", "BESTMOVE_TOKEN": "t"}
    refused = bestmove(*command, **settings)
    assert (refused.exit_code, "BESTMOVE_ALLOW_HTTP=1" in refused.stderr, sent) == (2, True, [])
    assert bestmove(*command, **settings, BESTMOVE_ALLOW_HTTP="1").exit_code == 0
    assert sent == ["Bearer t"]


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_token_in_plain_http_goes_through_no_proxy(bestmove, variable):
    with serving_app(Response('{"events": []}')) as ours, serving_app(Response("", 502)) as proxy:
        settings = {"BESTMOVE_URL": ours, "BESTMOVE_TOKEN": "t", "no_proxy": "", "NO_PROXY": ""}
        assert (
            bestmove("models", "history", "chess", **settings, **{variable: proxy}).exit_code == 0
        )


@pytest.mark.parametrize(
    ("exempt", "proxy", "code"),
    [
        ("127.0.0.1,fd00::/8", "http://127.0.0.1:{port}", 5),
        ("", "socks5://127.0.0.1:{port}", 5),
        ("", "ftp://me:hunter2@127.0.0.1:{port}", 2),
    ],
)
def test_a_proxy_setting_gives_no_traceback(bestmove, monkeypatch, exempt, proxy, code):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {"NO_PROXY": exempt, "ALL_PROXY": proxy.format(port=free_port())}
    run = bestmove("models", "list", BESTMOVE_URL="https://bestmove.invalid", **settings)
    assert (run.exit_code, "hunter2" in run.stderr) == (code, False)
    assert "ALL_PROXY" in run.stderr


def test_missing_certificates_are_named(bestmove):
    run = bestmove("models", "list", BESTMOVE_URL="https://localhost", SSL_CERT_FILE="missing.pem")
    assert (run.exit_code, "SSL_CERT_FILE" in run.stderr) == (2, True)
