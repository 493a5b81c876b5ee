import shlex

import click
import pytest
from playwright.sync_api import expect

from bestmove.starters import starter
from bestmove_cli.train import train
from bestmove_registry import grader
from tests.databases import roll_back
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME

MARKUP = "<img src=x onerror=\"alert('hi')\"> $(mine)"
TRAINING_MS = 600_000  # it gives way to every other test


def serves(operator, version):
    rows = operator.page.locator("#workers tbody tr")
    expect(rows.get_by_role("cell", name=version, exact=True)).to_have_count(2)


def test_a_model_is_trained_played_switched_to_and_rolled_back(operator, registry):
    page = operator.page
    registry.push(GAME, untrained(GAME), {"name": "weak"})
    operator.go("#/train?game=tic-tac-toe")
    expect(operator.button("Start training")).to_be_disabled()
    operator.give_token(f" Bearer {operator.token} ")
    operator.field("Name").fill(MARKUP)
    operator.field("Seed").fill("7")
    operator.press("Start training")
    expect(page.get_by_role("img", name="Loss: from")).to_be_visible(timeout=TRAINING_MS)
    assert registry.runs.find(1).state == "running"  # so the curve is drawn live
    page.get_by_text("For frontends").click()
    assert "$BESTMOVE_TOKEN" in operator.snippet("curl")
    operator.audit()
    operator.sees("Saved as version 3. It passes the gate.", timeout=TRAINING_MS)
    card = registry.record(GAME, 3).card
    assert (card["name"], card["seed"], card["training"]["goal_reached"]) == (MARKUP, 7, True)

    operator.visit("Play with it")
    operator.move("a1")
    operator.sees("Move 2 was b2.")
    assert '"version":3' in operator.snippet("Reply")

    operator.visit("Models")
    expect(operator.version(3).get_by_role("heading")).to_have_text(f"v3 · {MARKUP}")
    operator.button("Activate", operator.version(2)).click()
    expect(page.get_by_role("dialog")).to_contain_text("The gate refuses this version.")
    expect(page.get_by_role("dialog")).to_contain_text("below the floor of 98%")
    operator.audit()
    operator.press("Force it live", "Cancel")  # with no reason, it does nothing
    serves(operator, "v1")

    operator.button("Activate", operator.version(3)).click()
    operator.field("Reason").fill(MARKUP)
    page.keyboard.press("Enter")
    operator.sees("Version 3 is active.")
    serves(operator, "v3")
    expect(page.locator("#history tbody tr").first).to_contain_text(f"v1 → v3{MARKUP}")
    operator.press("Roll back")
    operator.button("Roll back", page.get_by_role("dialog")).click()
    serves(operator, "v1")
    expect(operator.version(3)).to_contain_text("An operator rolled it back")
    operator.audit()
    assert [(each["actor"], each["event"], each["to"]) for each in registry.history(GAME)[:3]] == [
        ("ops", "rollback", 1),
        ("ops", "switch", 3),
        ("ops", "push", 3),
    ]

    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert operator.token not in kept + page.url + page.content()
    page.reload()
    expect(operator.field("Token")).to_be_empty()


def test_a_run_is_refused_past_a_bound_and_is_found_again_and_stopped(operator, registry):
    operator.go("#/train")
    operator.give_token(operator.token)
    operator.field("Hidden").fill("64 x 4096")
    operator.press("Start training")
    operator.sees("runs from 1 to 256")
    operator.excuse(1)
    operator.field("Hidden").fill("[8; 4]")
    operator.field("Rounds").fill("2000")
    operator.press("Start training")
    operator.sees("One run at a time.")
    operator.page.keyboard.press("Enter")  # a second one, which must not stop it
    operator.page.route("**/training-runs/1", lambda route: route.abort(), times=1)
    operator.page.wait_for_event("requestfailed")
    operator.page.wait_for_event("requestfinished")  # it goes on asking
    operator.excuse(1)
    operator.page.reload()
    operator.give_token(operator.token)
    operator.press("Stop")
    operator.sees("It was stopped, and nothing was saved.")
    assert registry.runs.find(1).hyperparameters["hidden"] == [8, 4]
    expect(operator.button("Start training")).to_be_enabled()


@pytest.fixture
def ungraded(monkeypatch):
    """What is pushed in this process gets the starter's grade, and sits no exam."""
    monkeypatch.setattr(grader, "examine", lambda game, model, exam: starter(game).grade)


def test_a_list_that_is_out_of_date_switches_nothing_unawares(operator, registry, ungraded):
    for number in (2, 3):
        registry.push(GAME, perfect(number), {})
    operator.go("#/models?game=tic-tac-toe")
    operator.give_token(operator.token)
    operator.button("Activate", operator.version(3)).click()
    registry.switch(GAME, "active", 3)
    roll_back(registry)
    operator.page.keyboard.press("Enter")
    operator.sees("The gate refuses this version.")
    operator.field("Reason").fill("it was fine")
    registry.switch(GAME, "active", 2)
    operator.press("Force it live")
    operator.sees("is at version 2, and version 1 was expected")
    expect(operator.page.get_by_role("dialog")).to_be_hidden()
    operator.sees("Version 2 is active.")

    operator.button("Activate", operator.version(3)).click()
    operator.field("Reason").fill("it was fine")
    operator.press("Force it live")
    operator.sees("switch active v2 → v3 (forced)")
    roll_back(registry)
    operator.sees("Version 2 is active.")
    registry.tokens.revoke("ops")
    operator.sees("The token is revoked.")
    expect(operator.button("Roll back")).to_be_hidden()
    operator.excuse(3)


def test_any_card_is_shown_as_text_paged_and_compared(operator, registry, ungraded):
    cards = [
        {"name": MARKUP * 200, "method": MARKUP, "hyperparameters": {MARKUP: {"a": [MARKUP]}}},
        {"hyperparameters": MARKUP, "curve": [{MARKUP: 1, "round": "x"}, None, "x", [2], 10**400]},
        {"name": 5, "hyperparameters": None, "curve": {"loss": 1}, "seed": {"toString": 1}},
        {"curve": [{"loss": 1 / (n + 1), f"figure {n}": n} for n in range(20_000)]},
    ]
    for number, card in enumerate([{}] * 17 + cards, start=2):
        registry.push(GAME, perfect(number), card)
    operator.page.set_viewport_size({"width": 360, "height": 640})
    operator.page.emulate_media(color_scheme="dark")
    operator.go("#/models?game=tic-tac-toe")
    operator.press("Older versions")
    expect(operator.page.get_by_role("article")).to_have_count(22)
    expect(operator.version(20)).to_contain_text(MARKUP)
    operator.audit()

    operator.button("Compare", operator.version(19)).click()
    method = operator.page.get_by_role("row", name="Method")
    expect(method.get_by_role("cell")).to_have_text([MARKUP, "supervised"])
    operator.field("Left").select_option("v22")
    loss = operator.page.get_by_role("dialog").get_by_role("img", name="Loss: from")
    expect(loss.locator("polyline")).to_have_count(2)
    operator.audit()
    expect(operator.page.locator("img")).to_have_count(1)  # the logo


def test_a_wrong_token_is_told_and_not_kept(player):
    player.go("#/models")
    for token, cause in [("“bm_x”", "one word of ASCII"), ("bm_x", "unknown here")]:
        player.field("Token").fill(token)
        player.press("Use token")
        player.sees(cause)
    expect(player.button("Roll back")).to_be_hidden()
    player.excuse(1)


def test_with_training_off_the_form_gives_the_command(player):
    player.go("#/train?game=tic-tac-toe")
    player.sees("Training is off here")
    player.field("Method").select_option("td")
    player.field("Name").fill(MARKUP)
    player.field("Hidden").fill("1,024")
    player.sees("Hidden: A whole number for each layer")
    player.field("Hidden").fill("32 16")
    player.field("Symmetry").uncheck()
    player.audit()
    expect(player.button("Start training")).to_be_hidden()
    _, _, *words = shlex.split(player.snippet("The command"))
    with train.make_context("train", words, click.Context(train)) as parsed:
        given = {name: value for name, value in parsed.params.items() if value is not None}
    wanted = {"game": GAME, "method": "td", "name": MARKUP, "hidden": (32, 16), "symmetry": False}
    assert given.items() >= wanted.items()
