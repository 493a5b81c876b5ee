"""Dragging, the list of moves, results, and an engine that moves only when it is asked."""

import io
import re

import chess.pgn
import pytest
from playwright.sync_api import expect

from tests.browser.test_taps import PHONE

ITALIAN = "e4,e5,Nf3,Nc6,Bc4,Bc5"
RESIGNED = '[Result "0-1"]\n\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 0-1'


def marked(player):
    cells = player.page.locator("#play .latest")
    return cells.evaluate_all("all => all.map(cell => cell.dataset.name)")


def test_a_piece_is_dragged_and_a_king_castles_by_its_rook(player):
    player.go(f"#/play?game=chess&side=both&history={ITALIAN}")
    player.sees("Black played 3… Bc5.")
    assert marked(player) == ["f8", "c5"]
    home = player.cell("f3").locator(".piece").bounding_box
    player.audit()
    before = home()
    player.drag("f3", "f6")  # no knight's move
    assert (home(), player.sent("step")) == (before, [])
    player.drag("e1", "h1")
    player.sees("White played 4. O-O.")
    player.drag("g8", "f6")
    player.sees("Black played 4… Nf6.")
    player.move("d2-d3", "e8-h8")
    player.sees("Black played 5… O-O.")
    assert marked(player) == ["e8", "g8"]
    player.page.keyboard.press("ArrowLeft")  # though the click has left the focus on the board
    player.sees("White played 5. d3. The game stays as it is.")
    player.press("Flip the board")
    assert player.cell("a1").bounding_box()["y"] < player.cell("a8").bounding_box()["y"]


def test_a_finger_drags_a_peg_and_not_the_page(arrive, live):
    player = arrive(live.base_url, viewport=PHONE, has_touch=True)
    player.go()
    player.may_press("d2", "b4", "f4", "d6")
    screen = player.page.context.new_cdp_session(player.page)
    for kind, hole in [("Start", "d6"), ("Move", "d5"), ("Move", "d4"), ("End", None)]:
        boxes = [player.cell(hole).bounding_box()] if hole else []
        points = [{"x": box["x"] + 20, "y": box["y"] + 20} for box in boxes]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    player.sees("Move 1 was d6-d4.")
    assert player.page.evaluate("scrollY") == 0


def test_the_moves_are_numbered_and_looking_back_changes_nothing(player):
    player.go(f"#/play?game=chess&history={ITALIAN}")
    expect(player.listed()).to_have_text(["1.e4e5", "2.Nf3Nc6", "3.Bc4Bc5"])
    player.press("Nf3")
    expect(player.cell("b8")).to_have_accessible_name("b8, black knight")
    player.may_press()
    for key, seen in [("ArrowRight", "2… Nc6"), ("Home", "the start"), ("ArrowRight", "1. e4")]:
        player.page.keyboard.press(key)
        player.sees(f"{seen}. The game stays as it is.")
    expect(player.button("e4")).to_be_focused()
    player.audit()
    player.press("Back to the last move")
    player.sees("It is your turn.")
    assert (player.address()["history"], player.sent("best-move")) == (ITALIAN, [])


@pytest.mark.parametrize(
    ("address", "format_", "ending"),
    [
        (
            "chess&side=black&state=4k3/p7/8/8/8/8/8/R3K3+b+-+-+0+31&history=a5,Rxa5",
            "PGN",
            "31... a5 32. Rxa5 1-0",
        ),
        ("checkers&history=11-15,22-18", "PDN", "1. 11-15 22-18 0-1"),
    ],
)
def test_a_resigned_game_is_lost_and_is_copied_as_a_record(arrive, live, address, format_, ending):
    player = arrive(live.base_url, permissions=["clipboard-read", "clipboard-write"])
    player.go(f"#/play?game={address}")
    player.press("Resign")
    player.page.reload()
    player.sees("You lost")
    player.may_press()
    player.press(f"Copy {format_}")
    player.sees("The game is copied.")
    record = player.page.evaluate("navigator.clipboard.readText()")
    assert record.endswith(f"\n\n{ending}\n")
    read = live.post("/replay", json={"game": address.partition("&")[0], "history": record}).json()
    assert (len(read["played"]), read["result"]) == (2, "white")
    if format_ == "PGN":
        assert chess.pgn.read_game(io.StringIO(record)).end().board().fen() == read["state"]
    player.press("Undo")
    player.sees("It is your turn.")


def test_a_change_of_side_does_not_win_a_resigned_game(player):
    player.go(f"#/play?game=chess&side=white&history={ITALIAN}")
    player.press("Resign")
    player.sees("You lost")
    player.field("You play").select_option("Black")
    expect(player.page).to_have_url(re.compile("side=black"))
    player.sees("You lost")


def test_the_engine_adds_no_move_to_a_pasted_game_or_after_a_change_of_side(player):
    player.go("#/play?game=chess")
    player.press("Paste a game")
    player.field("Or paste a game").fill(RESIGNED)
    player.field("You play").select_option("Black")
    player.press("Play from here")
    player.sees("You won")
    player.sees("Black played 3… Nxe5. The game ended there, 0-1.")
    player.press("Review the game")
    expect(player.page.get_by_role("heading", name="3. Qxe5+")).to_be_visible()

    player.go(f"#/play?game=chess&side=white&history={ITALIAN}")
    player.sees("It is your turn.")
    player.field("You play").select_option("Black")
    player.field("Level").select_option("Easy")
    player.page.reload()
    player.sees("It is the engine's turn.")
    assert player.sent("best-move") == []
    player.press("Let the engine move")
    player.sees("White played 4. ")


def test_a_records_result_stands_where_a_draw_could_have_been_claimed(player):
    player.go("#/play?game=chess&side=both&result=white&history=" + "Nf3,Nf6,Ng1,Ng8," * 2)
    player.sees("White wins")


def test_a_chess_game_that_is_pasted_under_solitaire_offers_chess(player):
    player.go()
    player.press("Paste a game")
    player.field("Or paste a game").fill(RESIGNED)
    player.press("Play from here")
    player.sees("That is a game of Chess.")
    player.excuse(1)
    player.visit("Open it in Chess")
    player.sees("Black wins")
    expect(player.listed()).to_have_text(["1.e4e5", "2.Qh5Nc6", "3.Qxe5+Nxe5", "0-1"])


def test_in_checkers_the_arrows_reach_every_row_and_the_numbers_can_be_read(arrive, live):
    player = arrive(live.base_url, viewport=PHONE)
    player.go("#/play?game=checkers&side=both")
    player.cell("2").focus()
    for row in range(1, 8):
        player.page.keyboard.press("ArrowDown")
        name = player.page.locator(":focus").get_attribute("data-name")
        assert (int(name) - 1) // 4 == row
    size = player.cell("2").evaluate("it => getComputedStyle(it, '::before').fontSize")
    assert float(size.removesuffix("px")) >= 11
