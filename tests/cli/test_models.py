import json
from pathlib import Path

import pytest

from bestmove_cli.shared import waiting
from bestmove_registry.ledger.ledger import Ledger
from bestmove_registry.ledger.reports import Report
from bestmove_registry.records import Worker
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME


@pytest.fixture
def model(bestmove):
    Path("mine.onnx").write_bytes(perfect(2))
    return "mine.onnx"


def test_push_list_and_activate_name_their_registry_and_speak_json(
    bestmove, model, registry, registry_file
):
    Path("mine.json").write_text('{"name": "mine"}')
    runs = [
        bestmove("models", "push", "tic-tac-toe", model, "--card", "mine.json", "--json"),
        bestmove("models", "activate", "tic-tac-toe", "2", "--json"),
        bestmove("models", "list", "tic-tac-toe", "--json"),
    ]
    record, switch, listing = (json.loads(run.stdout) for run in runs)
    assert {run.stderr for run in runs} == {f"Registry: {registry_file}\n"}
    assert (record["version"], record["card"]) == (2, {"name": "mine"})
    assert switch == {"alias": "active", "version": 2, "previous": 1}
    assert (listing["aliases"], listing["versions"][0]) == ({"active": 2}, record)
    for reference in (model, "2", "active"):
        run = bestmove("evaluate", "tic-tac-toe", reference, "--json")
        assert json.loads(run.stdout) == record["grade"]


def test_a_second_push_says_that_nothing_is_new(bestmove, model):
    first, again = (bestmove("models", "push", "tictactoe", model) for _ in range(2))
    assert first.stdout.startswith("Stored as version 2")
    assert (again.exit_code, "already stored as version 2" in again.stdout) == (0, True)


def test_a_name_stays_text_in_the_list(bestmove, model):
    Path("mine.json").write_text(json.dumps({"name": "[/b]:x:\x1b[2J\n"}))
    bestmove("models", "push", "tic-tac-toe", model, "--card", "mine.json")
    assert r"[/b]:x:\x1b[2J\n" in bestmove("models", "list", COLUMNS="200").stdout


def test_a_model_for_another_game_is_refused_with_the_reason(bestmove, model):
    run = bestmove("models", "push", "solitaire", model)
    assert (run.exit_code, run.stdout) == (1, "")
    assert "[N, 33]; this one takes [N, 18]" in run.stderr


def test_evaluate_gives_the_gates_verdict_and_stores_nothing(bestmove, model, registry):
    Path("weak.onnx").write_bytes(untrained(GAME))
    weak, good = (
        bestmove("evaluate", "tictactoe", each, "--against", "active", "--json")
        for each in ("weak.onnx", model)
    )
    assert (weak.exit_code, json.loads(weak.stdout)["gate"]["passed"]) == (3, False)
    assert (good.exit_code, json.loads(good.stdout)["gate"]["passed"]) == (0, True)
    assert (weak.stderr.count("Score "), weak.stderr.count("instead of")) == (2, 3)
    assert len(registry.history(GAME)) == 2

    bestmove("models", "push", "tictactoe", model, "--activate")
    bestmove("models", "rollback", "tictactoe")
    again = bestmove("evaluate", "tictactoe", model, "--against", "active")
    assert (again.exit_code, "rolled it back" in again.stderr) == (3, True)


def test_pull_writes_what_was_pushed_and_replaces_nothing_unasked(bestmove, model):
    Path("mine.json").write_text('{"name": "mine"}')
    bestmove("models", "push", "tictactoe", model, "--card", "mine.json")
    bestmove("models", "alias", "tictactoe", "candidate", "2")
    assert [bestmove("models", "pull", "tictactoe", "candidate").exit_code for _ in "ab"] == [0, 2]
    assert Path("tic-tac-toe-2.onnx").read_bytes() == perfect(2)
    assert json.loads(Path("tic-tac-toe-2.json").read_text()) == {"name": "mine"}


def test_list_and_history_go_past_one_page_and_keep_reasons_as_text(bestmove, registry):
    grade = registry.record(GAME, 1).grade
    with registry.database.transaction(write=True) as connection:
        for number in range(120):
            Ledger(connection, GAME, "ci").versions.store(str(number).encode(), {}, grade)
    bestmove("models", "alias", "tictactoe", "canary", "7", "--reason", "[/b]\x1b[2J\n")
    listing = json.loads(bestmove("models", "list", "tictactoe", "--json").stdout)
    assert [record["version"] for record in listing["versions"]] == list(range(121, 0, -1))
    lines = bestmove("models", "history", "tictactoe").stdout.splitlines()
    assert (len(lines), lines[1].endswith(r"[/b]\x1b[2J\n")) == (124, True)
    assert bestmove("models", "history", "tictactoe", "--limit", "60").stdout.count("\n") == 61


def test_wait_names_a_worker_that_does_not_follow(bestmove, model, registry, monkeypatch):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0)
    bestmove("models", "push", "tictactoe", model)
    registry.heartbeats.beat(Worker("laggard", "", {GAME.id: 1}, ["Out of memory."]))
    run = bestmove("models", "activate", "tictactoe", "2", "--wait")
    assert (run.exit_code, "laggard serves 1. Out of memory." in run.stderr) == (1, True)


def test_wait_listens_for_a_while_before_it_says_that_no_worker_runs(
    bestmove, registry, monkeypatch
):
    monkeypatch.setattr(
        waiting, "sleep", lambda _: registry.heartbeats.beat(Worker("late", "", {GAME.id: 1}, []))
    )
    assert "1 of 1" in bestmove("models", "activate", "tictactoe", "1", "--wait").stderr


@pytest.mark.parametrize("flags", [["--wait"], ["--wait", "--if-gain"]])
def test_wait_fails_where_no_worker_serves_the_registry(bestmove, model, monkeypatch, flags):
    monkeypatch.setattr(waiting, "ROLL_CALL_SECONDS", 0)
    run = bestmove("models", "push", "tictactoe", model, "--activate", *flags, BESTMOVE_HOME="typo")
    assert (run.exit_code, "no worker serves this registry" in run.stderr) == (1, True)


def test_wait_after_a_rollback_is_for_the_rollout_to_be_gone(
    bestmove, model, registry, monkeypatch
):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0)
    registry.roll_out(GAME, registry.push(GAME, perfect(2), {})[0].version, 50)
    registry.heartbeats.beat(Worker("laggard", "", {GAME.id: 1}, [], {GAME.id: 2}))
    assert "laggard" in bestmove("models", "rollback", "tictactoe", "--wait").stderr


def test_with_expect_a_job_that_is_run_again_does_not_undo_a_later_switch(bestmove, model):
    job = ("models", "push", "tictactoe", model, "--activate", "--expect", "1")
    assert [bestmove(*job).exit_code for _ in range(2)] == [0, 0]
    Path("later.onnx").write_bytes(perfect(3))
    bestmove("models", "push", "tictactoe", "later.onnx", "--activate")
    again = bestmove(*job)
    assert (again.exit_code, "is at version 3" in again.stderr) == (1, True)
    assert bestmove("models", "prune", "tictactoe", "--keep", "1", "--rollbacks", "1").stdout == (
        "Deleted version 1 of tic-tac-toe.\n"
    )


def test_an_old_job_that_is_run_again_leaves_the_newer_model_live(bestmove, model, registry):
    Path("later.onnx").write_bytes(perfect(3))
    runs = [
        bestmove("models", "push", "tictactoe", each, "--activate")
        for each in (model, "later.onnx", "later.onnx", model)
    ]
    assert [run.exit_code for run in runs] == [0, 0, 0, 1]
    assert registry.record(GAME, "active").version == 3


def test_notes_and_tags_are_edited_shown_and_searched(bestmove):
    edit = "models", "edit", "chess", "active"
    bestmove(*edit, "--notes", "one\ntwo\x1b[2J", "--tag", "team=a", "--tag", "old=1")
    assert "Tags: team=a." in bestmove(*edit, "--untag", "old").stdout
    shown = bestmove("models", "show", "chess").stdout
    assert "Tags      team=a\nNotes     one\n          two\\x1b[2J\n" in shown
    for tags, rows in ((["team=a"], 1), (["team", "team=a"], 1), (["old", "team"], 0)):
        listed = bestmove("models", "list", *(f"--tag={tag}" for tag in tags)).stdout
        assert listed.count("chess") == rows
    assert "A tag's name" in bestmove("models", "list", "--tag", "team,old").stderr
    assert bestmove(*edit).exit_code == 2


def test_a_rollout_is_started_listed_and_stopped(bestmove):
    Path("next.onnx").write_bytes(perfect(2))
    bestmove("models", "push", "tic-tac-toe", "next.onnx")
    rollout = "models", "rollout", "tic-tac-toe"
    assert "has 12.5% of the players" in bestmove(*rollout, "2", "--percent", "12.5%").stdout
    assert "(rollout 12.5%)" in bestmove("models", "list", "tic-tac-toe").stdout
    wrong = ("2",), ("--percent=5",), ("2", "--percent=nan"), ("--stop", "--percent=5")
    assert {bestmove(*rollout, *words).exit_code for words in wrong} == {2}
    Path("nightly.onnx").write_bytes(perfect(3))
    nightly = bestmove("models", "push", "tic-tac-toe", "nightly.onnx", "--activate", "--expect=1")
    assert (nightly.exit_code, "is being rolled out" in nightly.stderr) == (1, True)
    retried = bestmove("models", "push", "tic-tac-toe", "next.onnx", "--activate", "--expect=1")
    assert (retried.exit_code, "To complete that on purpose" in retried.stderr) == (1, True)
    assert bestmove(*rollout, "--stop", "--expect=3").exit_code == 1
    assert (
        "Stopped the rollout of version 2" in bestmove(*rollout, "--stop", "--reason=slow").stdout
    )
    bestmove(*rollout, "3", "--percent=5", "--expect=1")
    said = bestmove("models", "rollback", "tic-tac-toe").stdout
    assert said.startswith("Version 1 of tic-tac-toe has every player again. Version 3 now fails")


def test_a_pushed_rollout_shows_its_results_and_a_second_push_leaves_it_paused(bestmove, registry):
    Path("next.onnx").write_bytes(perfect(2))
    push, rollout = ("models", "push", GAME.id, "next.onnx"), ("models", "rollout", GAME.id)
    assert "No rollout" in bestmove(*rollout).stdout
    assert "no gain" in bestmove(*push, "--rollout", "--if-gain").stdout
    begun = json.loads(bestmove(*push, "--rollout", "--json").stdout)
    assert begun["rollout"] == {"version": 2, "percent": 10, "auto": True}
    results = ("win", "loss", "win", "draw")
    registry.reports.add([Report(GAME.id, n, 1 + n % 2, "easy", x) for n, x in enumerate(results)])
    shown = bestmove(*rollout).stdout
    assert "easy   2        2      25.0%" in shown
    assert (
        "scored 75.0 points less than the active one (-100.0 to +100.0). It is too early" in shown
    )
    bestmove(*rollout, "2", "--percent", "0")
    assert "now has 0%" in bestmove(*push, "--rollout").stdout
    assert "now has 10%" in bestmove(*rollout, "2", "--auto", "--hours", "2").stdout
    bestmove("models", "activate", GAME.id, "2")
    assert "was activated" in bestmove(*rollout).stdout
    assert "already active" in bestmove(*push, "--rollout").stdout
    refusal = bestmove("models", "push", "solitaire", "next.onnx", "--rollout")
    assert (refusal.exit_code != 0, "own moves decide" in refusal.stderr) == (True, True)
