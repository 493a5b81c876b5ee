import shlex

import click
from playwright.sync_api import expect

from bestmove_cli.train import train
from tests.browser.test_models import MARKUP, TRAINING_MS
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
    operator.page.route("**/training-runs/1", lambda route: route.abort(), times=1)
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


def test_a_run_from_the_active_version_whose_token_is_revoked_says_what_became_of_it(
    operator, registry
):
    operator.go("#/train?game=tic-tac-toe")
    operator.give_token(registry.tokens.create("gone", ["publish"]))
    operator.field("Start from").select_option("active")
    expect(operator.field("Hidden")).to_have_count(0)
    operator.field("Rounds").fill("1")
    assert "--from active" in operator.snippet("The command")
    operator.press("Start training")
    operator.sees("One run at a time.")
    registry.tokens.revoke("gone")
    operator.give_token(operator.token)
    operator.sees(
        "It failed, and nothing was saved. The token that started it, 'gone',", timeout=TRAINING_MS
    )
    expect(operator.page.get_by_role("progressbar")).to_be_hidden()
    assert registry.runs.find(1).parent["version"] == 1
    operator.excuse(1)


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
