"""Nothing moves under a finger, and whatever discards a game can be undone."""

import time

import pytest
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
GAME = "#/play?game=solitaire&history=d2-d4,f3-d3"


def places(player):
    return player.page.locator("#playing [name]:visible").evaluate_all(
        "all => all.map(c => c.getBoundingClientRect()).map(box => [box.x, box.y + scrollY])"
    )


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 800}])
def test_a_double_tap_on_a_hint_or_a_promotion_plays_one_move(arrive, live, size):
    player = arrive(live.base_url, viewport=size)
    player.go(GAME)
    player.sees("30 pegs left")
    before = places(player)
    player.press("Hint")
    top = player.page.get_by_role("list", name="The best moves").get_by_role("button").first
    expect(top).to_be_visible()
    assert places(player) == before
    top.dblclick(delay=120)
    player.sees("29 pegs left")
    assert (places(player), player.address()["history"][:12]) == (before, "d2-d4,f3-d3,")

    player.go("#/play?game=chess&side=both&state=7k/P7/8/8/8/8/8/K7+w+-+-&history=Kb1,Kg8")
    player.sees("Black played 1… Kg8")
    before = places(player)
    player.move("a7-a8")
    expect(player.button("Queen")).to_be_visible()
    assert places(player) == before
    player.button("Rook").dblclick(delay=120)
    player.sees("White played 2. a8=R+")


def test_the_second_tap_presses_nothing_that_has_taken_a_buttons_place(player):
    player.go(GAME)
    player.press("Set up a position")
    player.page.evaluate("() => { window.hits = 0; document.onclick = () => window.hits++ }")
    player.button("Cancel").scroll_into_view_if_needed()
    box, input_ = (
        player.button("Cancel").bounding_box(),
        player.page.context.new_cdp_session(player.page),
    )
    tap = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    start = time.time() - 0.3  # the taps carry their own times, so a busy machine cannot part them
    for at, kind in enumerate(["mousePressed", "mouseReleased"] * 2):
        event = {"type": kind, "clickCount": 1 + at // 2, "timestamp": start + 0.06 * at}
        input_.send("Input.dispatchMouseEvent", tap | event)
    assert player.page.evaluate("hits") == 1


def test_a_double_tap_on_a_piece_leaves_it_selected(player):
    player.go("#/play?game=chess")
    player.cell("g1").dblclick()
    expect(player.cell("g1")).to_have_accessible_name("g1, white knight, selected")
    player.page.wait_for_timeout(500)
    player.move("g1")
    expect(player.cell("g1")).to_have_accessible_name("g1, white knight")


DISCARDS = {
    "restart": lambda player: player.button("Restart").dblclick(delay=120),
    "random": lambda player: player.press("Random first move"),
    "start from": lambda player: player.field("Start from").select_option("Cross"),
    "set-up": lambda player: player.press("Set up a position", "Play from here"),
}


@pytest.mark.parametrize("discard", DISCARDS.values(), ids=DISCARDS)
def test_undo_and_back_each_bring_a_discarded_game_back(player, discard):
    player.go(GAME)
    for bring_back in (lambda: player.press("Undo"), player.page.go_back):
        player.sees("Move 2 was f3-d3")
        discard(player)
        expect(player.page.get_by_text("Move 2 was f3-d3")).to_have_count(0)
        player.sees("Undo brings your last game back.")
        bring_back()
    player.sees("Move 2 was f3-d3")


def test_a_chess_position_that_is_set_up_gets_no_castling_right_back(player):
    player.go("#/play?game=chess&side=both&state=r3k2r/8/8/8/8/8/8/R3K2R+w+Kq+-")
    player.press("Set up a position")
    player.move("d4")
    player.press("Play from here")
    expect(player.button("Undo")).to_be_enabled()
    assert player.address()["state"] == "r3k2r/8/8/8/3P4/8/8/R3K2R w Kq - 0 1"
