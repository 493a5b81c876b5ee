import json
import re
import subprocess

from playwright.sync_api import expect

from bestmove.starters import starter
from bestmove_registry.records import digest_of
from tests.databases import roll_back
from tests.onnx_models import clamped, perfect, untrained
from tests.positions import CHECKERS
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import program

MARKUP = "<img src=x onerror=\"alert('hi')\"> $(mine)"
TRAINING_MS = 600_000  # it gives way to every other test


def serves(operator, version):
    rows = operator.page.locator("#workers tbody tr")
    expect(rows.get_by_role("cell", name=version, exact=True)).to_have_count(1)


def test_a_model_is_trained_played_switched_to_and_rolled_back(operator, registry):
    page = operator.page
    registry.push(GAME, untrained(GAME), {"name": "weak"})
    operator.go("#/train?game=tic-tac-toe")
    expect(operator.button("Start training")).to_be_disabled()
    operator.give_token(f" Bearer {operator.token} ")
    operator.field("Name").fill(MARKUP)
    operator.field("Start from").select_option("active")
    expect(operator.field("Hidden")).to_have_count(0)  # the shape is that model's
    assert "--from active" in operator.snippet("The command")
    operator.field("Start from").select_option(index=0)  # from nothing, only learning passes
    operator.field("Seed").fill("7")
    operator.press("Start training")
    expect(page.get_by_role("img", name="Loss: from")).to_be_visible(timeout=TRAINING_MS)
    page.get_by_text("For frontends").click()
    assert "$BESTMOVE_TOKEN" in operator.snippet("curl")
    operator.audit()
    operator.sees("Saved as version 3. It passes the gate.", timeout=TRAINING_MS)
    card = registry.record(GAME, 3).card
    assert registry.record(GAME, 3).lineage == []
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
    operator.sees("A rollback goes to version 1.")
    operator.press("Roll back")
    expect(page.get_by_role("dialog")).to_contain_text("Version 1 then serves every player")
    page.route("**/rollback", lambda route: route.fetch() and route.abort())  # its reply is lost
    operator.button("Roll back", page.get_by_role("dialog")).click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    serves(operator, "v1")
    expect(page.get_by_role("alert")).to_be_empty()
    expect(operator.button("Roll back")).to_be_hidden()  # nothing is left to undo
    operator.excuse(1)
    expect(operator.version(3)).to_contain_text("An operator rolled it back")
    operator.audit()
    assert [(each["actor"], each["event"], each["to"]) for each in registry.history(GAME)[:3]] == [
        ("ops", "rollback", 1),
        ("ops", "switch", 3),
        ("ops", "push", 3),
    ]

    operator.visit("Train")
    operator.sees("Saved as version 3. It fails the gate.")
    operator.sees("An operator rolled it back")

    stores = "[localStorage, sessionStorage, document.cookie, history.state]"
    kept = page.evaluate(f"JSON.stringify({stores})")
    assert operator.token not in kept + page.url + page.content()
    page.reload()
    expect(operator.field("Token")).to_be_empty()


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
    expect(operator.page.get_by_role("alert")).to_be_empty()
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
    articles = operator.page.get_by_role("article")
    expect(articles).to_have_count(21)
    expect(articles.first).to_have_accessible_name("Version 1")  # it is live, and not on this page
    operator.button("Compare", operator.version(19)).click()
    expect(operator.field("Right").locator(":checked")).to_have_text("v1 · starter")
    operator.press("Close", "Older versions")
    expect(articles).to_have_count(22)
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


def test_lineage_labels_and_scores_are_shown_and_a_rollout_is_run(operator, registry, ungraded):
    page = operator.page
    registry.push(GAME, perfect(2), {"parent": {"digest": digest_of(starter(GAME).model)}})
    registry.push(GAME, perfect(3), {"parent": {"digest": digest_of(perfect(2))}})
    registry.edit(GAME, 3, notes=MARKUP, tags={"data": "march"})
    operator.go("#/models?game=tic-tac-toe")
    expect(operator.version(3)).to_contain_text("v2 ← v1")
    operator.sees("The share of a fixed set of positions that it gets right with no search.")
    expect(page.get_by_role("img", name="Score by version")).to_be_visible()
    operator.give_token(operator.token)
    expect(operator.version(3)).to_contain_text(f"Notes{MARKUP}Tagsdata=march")

    operator.button("Roll out", operator.version(2)).click()
    page.keyboard.press("Enter")
    operator.sees("Version 2 serves 10% of the players.")
    assert [each.get_attribute("aria-label")[-1] for each in page.get_by_role("article").all()] == [
        *"123"
    ]
    operator.press("Change the share")
    operator.field("Share of the players").fill("50")
    page.keyboard.press("Enter")
    operator.sees("rollout v1 → v2 at 50%")
    assert registry.listing(GAME).rollout == {"version": 2, "percent": 50}

    expect(operator.button("Activate", operator.version(3))).to_be_hidden()

    operator.press("Stop the rollout")
    registry.end_rollout(GAME)
    registry.roll_out(GAME, 3, 5)
    operator.button("Stop the rollout", page.get_by_role("dialog")).click()
    operator.sees("Version 3 is being rolled out")
    operator.excuse(1)
    operator.sees("Version 3 serves 5% of the players.")
    page.wait_for_timeout(500)  # or the press would be the second half of a double tap
    operator.press("Roll back")
    operator.sees("Roll back from v3 to v1")
    operator.button("Roll back", page.get_by_role("dialog")).click()
    expect(operator.button("Change the share")).to_be_hidden()
    assert registry.listing(GAME).aliases == {"active": 1}

    registry.roll_out(GAME, 2, 1, force=True, reason="once more")
    operator.sees("Version 2 serves 1% of the players.")
    page.wait_for_timeout(500)
    operator.press("Stop the rollout")
    operator.button("Stop the rollout", page.get_by_role("dialog")).click()
    expect(operator.button("Change the share")).to_be_hidden()
    assert registry.listing(GAME).rollout is None

    program("node")
    page.get_by_text("For frontends").click()
    script = operator.snippet("fetch").replace("YOUR_TOKEN", operator.token)
    command = ["node", "--input-type=module", "-e", f"{script}console.log(JSON.stringify(reply))"]
    assert json.loads(subprocess.check_output(command)) == {"ended": None}


def test_a_token_is_named_and_offered_only_what_it_may_do(operator, registry):
    for model in (untrained(GAME), perfect(1)):
        registry.push(GAME, model, {})
    registry.switch(GAME, "active", 3, force=True, reason="for a trial")
    operator.go("#/models?game=tic-tac-toe")
    acts = operator.page.get_by_role("button", name=re.compile("^(Activate|Roll)"))
    for name, scope, games, offered in [
        ("ci", "publish", [], []),
        ("elsewhere", "operate", ["chess"], []),
        ("release", "promote", [], ["Activate", "Roll out"]),
    ]:
        operator.give_token(registry.tokens.create(name, [scope], games))
        operator.sees(re.compile(rf"The token {name} may .*\({scope}\)"))
        operator.sees("Version 3 is active.")
        expect(acts).to_have_text(offered)
        operator.press("Forget token")
    expect(operator.version(2)).to_contain_text("below the floor")
    operator.version(2).get_by_role("link", name="start from the active version").click()
    expect(operator.field("Start from")).to_have_value("active")


def test_a_switch_plays_the_match_that_is_lacking_and_the_card_then_shows_it(
    operator, registry, ungraded
):
    registry.push(CHECKERS, clamped(starter(CHECKERS).model), {})
    operator.go("#/models?game=checkers")
    expect(operator.version(2)).to_contain_text("has no verdict yet")
    operator.give_token(operator.token)
    operator.button("Activate", operator.version(2)).click()
    operator.button("Activate", operator.page.get_by_role("dialog")).click()
    operator.sees("Version 2 is active.")
    expect(operator.version(1)).to_contain_text("Against v2 it won")
    expect(operator.version(2)).to_contain_text("Rating0 Elo (-")
