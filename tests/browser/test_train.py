import re
import shlex

import click
from playwright.sync_api import expect

from bestmove_cli.train import train
from bestmove_service.training.supervisor import LOST_TOKEN
from tests.browser.test_models import MARKUP
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME


def test_a_run_is_refused_past_a_bound_and_is_found_again_and_stopped(operator, registry):
    operator.go("#/train")
    operator.give_token(operator.token)
    operator.field("Hidden").fill("64 x 4096")
    operator.press("Start training")
    assert "4 layers of 256" in operator.field("Hidden").evaluate("it => it.validationMessage")
    assert "--hidden 64,4096" in operator.snippet("The command")
    operator.field("Hidden").fill("[8; 4]")
    operator.field("Rounds").fill("2000")
    operator.press("Start training")
    operator.sees("One run at a time.")
    operator.page.keyboard.press("Enter")  # a second one, which must not stop it
    operator.page.route("**/training-runs", lambda route: route.abort(), times=1)
    operator.page.wait_for_event("requestfailed")
    operator.page.wait_for_event("requestfinished")  # it goes on asking
    operator.excuse(1)
    operator.page.reload()
    operator.sees("A training run is going on.")
    operator.give_token(operator.token)
    operator.press("Stop")
    operator.sees("It was stopped, and nothing was saved.")
    assert registry.runs.find(1).hyperparameters["hidden"] == [8, 4]
    expect(operator.button("Start training")).to_be_enabled()


def test_a_failed_run_says_that_nothing_was_saved_and_shows_no_full_bar(operator, registry):
    plan = {"game": GAME.id, "name": "a", "method": "td", "seed": 0}
    registry.runs.start(plan | {"hyperparameters": {"rounds": 9}}, "gone")
    operator.go("#/train?game=tic-tac-toe")
    operator.give_token(operator.token)
    registry.runs.report(1, round=4, curve=[{"round": n, "loss": 1 / n} for n in (1, 4)])
    expect(operator.page.get_by_role("img", name="Loss: from 1 to 0.25")).to_be_visible()
    expect(operator.page.get_by_role("progressbar")).to_have_attribute("value", "4")
    operator.sees("Round 5 of 9.")
    registry.runs.report(1, round=6)
    operator.sees(re.compile(r"Round 7 of 9, about \d+ seconds? left\."))
    operator.field("Game").select_option("Chess")
    expect(operator.page.get_by_role("progressbar")).to_be_hidden()
    operator.page.locator("#running").get_by_role("link", name="Tic-tac-toe").click()
    registry.runs.report(1, round=9, state="failed", detail=f"{LOST_TOKEN.format('gone')} `a`")
    operator.sees("It failed, and nothing was saved. The token that started it, gone,")
    expect(operator.page.locator("#run code")).to_have_text("a")
    expect(operator.page.get_by_role("progressbar")).to_be_hidden()
    expect(operator.button("Start training")).to_be_enabled()


def test_runs_are_listed_and_the_form_keeps_up_with_the_registry(operator, registry, ungraded):
    operator.go("#/train?game=tic-tac-toe")
    operator.give_token(registry.tokens.create("other", ["operate"], ["chess"]))
    operator.sees("This token is for chess only, and not for tic-tac-toe.")
    operator.press("Forget token")
    operator.give_token(operator.token)
    for run, name in enumerate(["first", "second"], start=1):
        plan = {"game": GAME.id, "name": name, "method": "td", "seed": 0}
        registry.runs.start(plan | {"hyperparameters": {"rounds": 9}}, "ops")
        record, _ = registry.push(GAME, perfect(run), {"name": name})
        registry.runs.report(run, round=9, state="saved", version=record.version)
    expect(operator.field("Start from")).to_contain_text("v3 · second")
    operator.sees("Saved as version 3. It scores 100% in the exam, and passes the gate.")
    rows = operator.page.locator("#runs tbody tr")
    expect(rows).to_have_text(
        [re.compile(f"^{x}.*Savedv. · {x}100%$") for x in ("second", "first")]
    )
    operator.press("first")
    operator.audit()
    operator.page.locator("#run").get_by_role("link", name="v2 · first").click()
    expect(operator.page.get_by_role("heading", name="Version 2")).to_be_visible()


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


def test_the_methods_share_what_was_typed_and_the_form_knows_the_servers_bounds(player):
    player.go("#/train?game=tic-tac-toe")
    player.field("Rounds").fill("17")
    player.field("Method").select_option("td")
    expect(player.field("Rounds")).to_have_value("17")
    for name, cause in [("Games", "greater than or equal to 1"), ("Learning rate", "above 0")]:
        player.field(name).fill("0")
        player.sees(cause)
        player.field(name).fill("1")
