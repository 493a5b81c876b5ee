import json
import re
import subprocess

from playwright.sync_api import expect

from bestmove.starters import starter
from bestmove_registry.ledger.reports import Report
from bestmove_registry.records import digest_of
from tests.databases import roll_back
from tests.onnx_models import clamped, linear, perfect, random_weights, untrained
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
    operator.sees("It scores 100% in the exam, and passes the gate.", timeout=TRAINING_MS)
    card = registry.record(GAME, 3).card
    assert registry.record(GAME, 3).lineage == []
    assert (card["name"], card["seed"], card["training"]["goal_reached"]) == (MARKUP, 7, True)

    operator.visit("Play with it")
    operator.move("a1")
    operator.sees("O played 1… b2.")
    assert '"version":3' in operator.snippet("Reply")

    operator.visit("Models")
    operator.visit("Tic-tac-toe")
    expect(operator.version(3).get_by_role("link")).to_have_text(f"v3 · {MARKUP}")
    serves(operator, "v1")
    operator.open_version(2)
    operator.press("Activate")
    expect(page.get_by_role("dialog")).to_contain_text("The gate refuses this version.")
    expect(page.get_by_role("dialog")).to_contain_text("below the floor of 98%")
    operator.audit()
    operator.press("Force it live", "Cancel")  # with no reason, it does nothing

    operator.open_version(3)
    operator.press("Activate")
    operator.field("Reason").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Version 3 is now active.")).to_be_in_viewport()
    operator.visit("Tic-tac-toe")
    serves(operator, "v3")
    expect(page.locator("#history tbody tr").first).to_contain_text(
        f"Activated v3, in place of v1{MARKUP}"
    )
    operator.sees("A rollback goes to version 1.")
    operator.press("Roll back")
    expect(page.get_by_role("dialog")).to_contain_text("Version 1 then serves every player")
    page.route("**/rollback", lambda route: route.fetch() and route.abort())  # its reply is lost
    operator.button("Roll back", page.get_by_role("dialog")).click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    serves(operator, "v1")
    operator.sees("Rolled back. Version 1 now serves every player.")
    expect(operator.button("Roll back")).to_be_hidden()  # nothing is left to undo
    operator.excuse(1)
    operator.audit()
    expect(operator.open_version(3)).to_contain_text("An operator rolled it back")
    operator.audit()
    assert [(each["actor"], each["event"], each["to"]) for each in registry.history(GAME)[:3]] == [
        ("ops", "rollback", 1),
        ("ops", "switch", 3),
        ("ops", "push", 3),
    ]

    operator.visit("Train")
    operator.sees("and fails the gate.")
    operator.sees("An operator rolled it back")

    stores = "[localStorage, sessionStorage, document.cookie, history.state]"
    kept = page.evaluate(f"JSON.stringify({stores})")
    assert operator.token not in kept + page.url + page.content()
    page.reload()
    expect(operator.field("Token")).to_be_empty()


def test_a_page_that_is_out_of_date_switches_nothing_unawares(operator, registry, ungraded):
    for number in (2, 3):
        registry.push(GAME, perfect(number), {})
    operator.go("#/models?game=tic-tac-toe&version=3")
    operator.give_token(operator.token)
    operator.press("Activate")
    registry.switch(GAME, "active", 3)
    roll_back(registry)
    operator.page.keyboard.press("Enter")
    operator.sees("The gate refuses this version.")
    operator.field("Reason").fill("it was fine")
    registry.switch(GAME, "active", 2)
    operator.press("Force it live")
    operator.sees("is at version 2, and version 1 was expected")
    expect(operator.page.get_by_role("dialog")).to_be_hidden()

    operator.visit("Tic-tac-toe")
    operator.sees("Version 2 is active.")
    operator.open_version(3)
    operator.press("Activate")
    operator.field("Reason").fill("it was fine")
    operator.press("Force it live")
    operator.sees("Version 3 is now active.")
    operator.visit("Tic-tac-toe")
    operator.sees("Activated v3, in place of v2, by force")
    operator.page.route("**/*?limit=*", lambda route: None)  # no poll finds it out first
    operator.page.route("**/status", lambda route: None)
    operator.press("Roll back")
    registry.tokens.revoke("ops")
    operator.button("Roll back", operator.page.get_by_role("dialog")).click()
    operator.sees(re.compile(r"^The token is revoked\. Give another token to go on\.$"))
    operator.excuse(3)


def test_any_card_is_shown_as_text_and_compared(operator, registry, ungraded):
    cards = [
        {"name": MARKUP * 200, "method": MARKUP, "hyperparameters": {MARKUP: {"a": [MARKUP]}}},
        {"hyperparameters": MARKUP, "curve": [{MARKUP: 1, "round": "x"}, None, "x", [2], 10**400]},
        {"name": 5, "hyperparameters": None, "curve": {"loss": 1}, "seed": {"toString": 1}},
        {"curve": [{"loss": 1 / (n + 1), f"figure {n}": n} for n in range(20_000)]},
    ]
    for number, card in enumerate(cards, start=2):
        registry.push(GAME, perfect(number), card)
    operator.page.set_viewport_size({"width": 360, "height": 640})
    operator.page.emulate_media(color_scheme="dark")
    operator.go("#/models?game=tic-tac-toe")
    expect(operator.version(2)).to_contain_text(MARKUP)
    operator.audit()
    operator.open_version(4)
    expect(operator.open_version(3)).to_contain_text(MARKUP)
    operator.audit()

    operator.open_version(2)
    operator.press("Compare")
    expect(operator.field("Right").locator(":checked")).to_have_text("v1 · starter")
    operator.sees("Neither is clearly better. In the exam, v2 scores 100%, and v1 scores 100%.")
    method = operator.page.get_by_role("row", name="Method")
    expect(method.get_by_role("cell")).to_have_text([MARKUP, "supervised"])
    operator.field("Left").select_option("v5")
    loss = operator.page.get_by_role("dialog").get_by_role("img", name="Loss: from")
    expect(loss.locator("polyline")).to_have_count(2)
    operator.audit()
    expect(operator.page.locator("img")).to_have_count(1)  # the logo


def test_versions_are_sorted_and_filtered_and_keep_up_with_the_registry(
    operator, registry, ungraded
):
    page, curve = operator.page, [{"round": n, "loss": 0.2211 + n / 1e5} for n in range(1, 9)]
    for number in range(2, 21):
        registry.push(GAME, perfect(number), {"name": f"night {number}", "curve": curve})
    operator.go("#/models")
    expect(page.get_by_role("row", name="Tic-tac-toe")).to_have_text("Tic-tac-toev1 · starter100%")
    operator.audit()
    operator.visit("Tic-tac-toe")
    operator.give_token(operator.token)
    tops = [page.locator(each).bounding_box()["y"] for each in ("#live", "#token", "#workers")]
    assert tops == sorted(tops)
    rows = page.get_by_role("table", name="Versions").get_by_role("link")
    expect(rows).to_have_count(15)
    operator.press("Show all 20 versions")
    registry.edit(GAME, 2, tags={"data": "march"})
    expect(operator.version(2)).to_contain_text("data=march")
    registry.prune(GAME, keep=18)
    expect(rows).to_have_count(19)
    operator.sees("Pruned v2")
    operator.press("Version")
    expect(rows.nth(1)).to_have_text("v3 · night 3")
    registry.edit(GAME, 12, tags={"data": "April"})
    operator.field("Filter").fill("april NIGHT")
    expect(rows).to_have_text(["v12 · night 12"])
    assert operator.address() == {"game": GAME.id, "sort": "version", "filter": "april NIGHT"}

    operator.open_version(12)
    registry.edit(GAME, 12, notes="looks sound")
    operator.sees("looks sound")
    page.reload()
    loss = page.get_by_role("img", name="Loss: from")
    expect(loss.locator(".y")).to_have_text(["0.18", "0.2", "0.22", "0.24", "0.26"])
    loss.hover(position={"x": 1, "y": 30})
    operator.sees("round 1: 0.221")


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
    operator.sees("The gate lets a version go live only if")
    expect(page.get_by_role("img", name="Exam score by version")).to_be_visible()
    expect(operator.open_version(3)).to_contain_text("v2 ← v1")
    operator.give_token(operator.token)
    expect(page.get_by_role("article")).to_contain_text(f"Notes{MARKUP}Tagsdata=march")

    operator.open_version(2)
    operator.press("Roll out")
    operator.field("Let it climb").check()
    operator.button("Roll out", page.get_by_role("dialog")).click()
    operator.sees("Version 2 now serves 10% of the players.")
    operator.open_version(3)
    expect(operator.button("Activate")).to_be_hidden()
    operator.visit("Tic-tac-toe")
    operator.sees("Version 2 serves 10% of the players. It is automatic")
    played = [(1, "win")] * 15 + [(1, "loss")] * 5 + [(2, "draw")] * 10
    registry.reports.add(
        [Report(GAME.id, seed, version, "best", end) for seed, (version, end) in enumerate(played)]
    )
    results = page.get_by_role("region", name="Rollout").locator("tbody tr")
    expect(results).to_have_text(["v1best2075%53.1 to 88.8%", "v2best1050%23.7 to 76.3%"])
    operator.sees("It is too early to tell. At the same levels, v2 scored 25 points less")
    operator.audit()
    operator.press("Change the share")
    operator.field("Let it climb").uncheck()
    operator.field("Share of the players").fill("100")
    page.keyboard.press("Enter")
    operator.sees("Rolled out v2 to 100% of the players")
    serves(operator, "v2, as its rollout has every player")
    assert registry.listing(GAME).rollout == {"version": 2, "percent": 100}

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
    assert "A browser refuses it from a page of another origin." in script
    command = ["node", "--input-type=module", "-e", f"{script}console.log(JSON.stringify(reply))"]
    assert json.loads(subprocess.check_output(command)) == {"ended": None}


def test_a_token_is_named_and_offered_only_what_it_may_do(operator, registry):
    for model in (linear(random_weights(GAME, 0) / 1000), perfect(1)):
        registry.push(GAME, model, {"training": {"rounds": 1}})
    registry.switch(GAME, "active", 3, force=True, reason="for a trial")
    operator.go("#/models?game=tic-tac-toe&version=1")
    acts = operator.page.get_by_role("button", name=re.compile("^(Activate|Roll)"))
    for name, scope, games, offered, said in [
        ("ci", "publish", [], [], "That takes the scope promote."),
        ("elsewhere", "operate", ["chess"], [], "for chess only, and not for tic-tac-toe"),
        ("release", "promote", [], ["Activate", "Roll out"], "It passes the gate"),
    ]:
        operator.give_token(registry.tokens.create(name, [scope], games))
        operator.sees(re.compile(rf"The token {name} may .*\({scope}\)"))
        operator.sees(said)
        expect(acts).to_have_text(offered)
        operator.press("Forget token")
    page = operator.open_version(2)
    expect(page).to_contain_text("It has learned too little")
    expect(page).not_to_contain_text("Export")
    page.get_by_role("link", name="start from the active version").click()
    expect(operator.field("Start from")).to_have_value("active")


def test_a_switch_plays_the_match_that_is_lacking_and_a_comparison_opens_with_it(
    operator, registry, ungraded
):
    registry.push(CHECKERS, clamped(starter(CHECKERS).model), {})
    operator.go("#/models?game=checkers&version=2")
    operator.sees("It has no verdict yet")
    operator.give_token(operator.token)
    operator.press("Activate")
    operator.button("Activate", operator.page.get_by_role("dialog")).click()
    operator.sees("Version 2 is now active.")
    operator.sees(re.compile(r"^0 Elo \(.\d+ to \+\d+\)"))
    operator.press("Compare")
    expect(operator.page.locator("#compared > :first-child")).to_have_text(
        re.compile(r"^Neither is clearly better\. In the gate's match, v1 won \d+")
    )
    operator.press("Close")
    operator.visit("Checkers")
    expect(operator.page.get_by_role("img", name="Rating, in Elo, by version")).to_be_visible()
