"""Requests that are slow or fail, and addresses that are wrong."""

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from bestmove_service.app import create_app
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from tests.processes import eventually, serving_app

FAILURES = {
    "cannot be reached": lambda route: route.abort(),
    "with status 502": lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"),
    "Too many searches": lambda route: route.fulfill(
        status=503, json={"status": 503, "code": "overloaded", "detail": "Too many searches."}
    ),
}


def hold(player, route):
    """Keeps the next request to a route waiting, until what is returned is called."""
    held = []
    player.page.route(f"**/{route}", lambda each: held.append(each), times=1)

    def release():
        eventually(lambda: player.page.title() and held)  # Playwright hears only during a call
        held[0].fulfill(response=held[0].fetch())

    return release


def test_a_failed_request_is_told_keeps_the_game_and_can_be_tried_again(player):
    player.go("#/play?game=tic-tac-toe")
    for turn, (message, fail) in enumerate(FAILURES.items()):
        player.page.route("**/best-move", fail, times=1)
        player.cells(disabled=False).first.click() if turn < 2 else player.press("Hint")
        expect(player.page.get_by_role("alert")).to_contain_text(message)
        assert len(player.address()["history"].split(",")) == [1, 3, 4][turn]
        player.press(["Try again", "Let the engine move", "Try again"][turn])
        player.sees(["O played 1…", "O played 2…", "This can"][turn])
        expect(player.page.get_by_role("alert")).to_be_empty()
    player.excuse(3)


@pytest.mark.parametrize("late", ["step", "best-move"])
def test_a_slow_reply_is_told_and_never_lands_on_a_newer_position(player, late):
    release = hold(player, late)
    player.go("#/play?game=tic-tac-toe")
    player.move("a1")
    player.sees("Still waiting for the server")
    player.may_press()
    player.press("Restart")
    expect(player.cells(disabled=False)).to_have_count(9)
    release()
    player.move("b2")
    player.sees("O played 1…")
    assert player.address()["history"].split(",")[0] == "b2"
    expect(player.cells(disabled=False)).to_have_count(7)


def test_what_is_done_while_a_move_is_on_its_way_is_done_after_it(player):
    player.go()
    release = hold(player, "step")
    player.move("d2-d4")
    player.field("Model").select_option("v1 · starter")
    for name in ("f3", "d3", "e1", "e3"):
        player.cell(name).click(force=True)
    release()
    player.sees("29 pegs left")

    release = hold(player, "valid-actions")
    player.press("Undo", "Undo")
    release()
    player.sees("31 pegs left")

    player.sees("It can still be won.")
    release = hold(player, "best-move")
    player.press("Hint")
    player.move("b3-d3")
    player.sees("30 pegs left")
    release()
    assert player.address() == {"game": "solitaire", "history": "d2-d4,b3-d3", "model": "1"}
    expect(player.page.locator("#hint")).to_be_empty()


def test_watching_pauses_at_a_failure_and_waits_for_a_restart(player):
    player.go("#/watch?game=solitaire")
    player.page.route("**/best-move", lambda route: route.abort(), times=1)
    player.field("Speed").fill("5")
    player.press("Start")
    expect(player.button("Try again")).to_be_focused()
    player.excuse(1)
    player.page.keyboard.press("Enter")
    expect(player.button("Pause")).to_be_focused()

    release = hold(player, "replay")
    player.field("Start from").select_option("Cross")
    player.press("Start")
    release()
    player.sees("Move 5 was")


def test_a_faulty_address_is_told_as_text_and_gives_way_to_the_opening(player):
    for address, cause in [
        ("#/play?state=101", "33"),
        ("#/watch?game=solitaire&history=d2-d4,<i>x</i>", "'<i>x</i>' is not a legal action"),
        ("#/constructor?game=<i>go</i>", "no game '<i>go</i>'"),
    ]:
        player.go(address)
        expect(player.page.get_by_role("alert")).to_contain_text(cause)
        player.sees("32 pegs left")
    player.excuse(3)


def test_an_address_is_read_as_the_api_would_read_it(player):
    player.go("#/play?game=TicTacToe&state=xo.......&player=o&history=b2,c3&side=O&level=Easy")
    player.sees("O to move")
    wanted = {"state": "xo....... o", "history": "b2,c3", "side": "o", "level": "easy"}
    assert player.address() == {"game": "tic-tac-toe"} | wanted


def test_the_page_and_the_api_browser_work_under_a_sub_path(arrive, registry, location):
    (models := Models(registry)).refresh()
    proxy = DispatcherMiddleware(
        NotFound(), {"/api": create_app(Settings(location), registry, models)}
    )
    with serving_app(proxy) as address:
        player = arrive(f"{address}/api")
        player.go()
        player.move("d2-d4")
        player.sees("POST /api/step → 200")
        player.page.get_by_text("For frontends").click()
        player.visit("API browser")
        expect(player.page.locator('[data-path="/training-runs/{id}"]')).to_have_count(2)
