"""Making a move, setting up a position, and reading a hint."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_taps import PHONE


def test_a_jump_is_played_hop_by_hop_and_a_man_that_may_not_move_is_told_why(player):
    player.go("#/play?game=checkers&side=both&state=B:W14,23,32:B1,9")
    player.cell("1").click(force=True)
    player.sees("A capture is forced. Take with the piece on 9.")
    player.press("Hint")
    expect(player.page.locator(".board polygon")).to_have_count(2)
    player.move("9-18")
    expect(player.cell("18")).to_have_accessible_name("18, black man, selected")
    player.may_press("18", "27")
    player.page.keyboard.press("Escape")
    expect(player.cell("9")).to_have_accessible_name("9, black man")
    player.move("9-18-27")
    player.sees("Black played 1. 9x18x27.")


def test_a_promotion_is_chosen_on_its_square_with_the_queen_first(arrive, live):
    player = arrive(live.base_url, viewport=PHONE)
    player.go("#/play?game=chess&side=both&state=r6k/1P6/8/8/8/8/8/7K+w")
    player.move("b7-a8")
    buttons = player.page.get_by_role("group", name="Promote to what?").get_by_role("button")
    for piece, square in {"Queen": "a8", "Rook": "a7", "Bishop": "a6", "Knight": "a5"}.items():
        place = player.cell(square).bounding_box()
        assert player.button(piece).bounding_box() == pytest.approx(place, abs=1)
    expect(buttons.locator("svg.white")).to_have_count(4)
    expect(buttons.last).to_be_in_viewport(ratio=1)
    player.page.keyboard.press("Enter")
    player.sees("White played 1. bxa8=Q+.")


def test_setting_up_keeps_the_turn_survives_a_reload_and_is_left_by_back(player):
    player.go("#/play?game=chess&side=both&history=e4")
    player.press("Set up a position")
    expect(player.field("To move")).to_have_value("black")
    player.field("A press puts").select_option("Empty")
    player.move("e8")
    player.page.reload()
    expect(player.cell("e8")).to_have_accessible_name("e8, empty")
    player.press("Play from here")
    expect(player.page.get_by_role("alert")).to_have_text(
        re.compile(r"^This position has 0 black kings, and not one\.Dismiss")
    )
    player.excuse(1)
    player.page.go_back()
    player.sees("White played 1. e4.")
    expect(player.page.get_by_role("alert")).to_be_empty()

    player.go("#/play?game=tic-tac-toe&side=both&state=xo.......+o")
    player.press("Set up a position")
    player.move("a3", "b3", "b3")
    player.press("Play from here")
    player.sees("O to move")


def test_whoever_pastes_a_position_plays_the_side_to_move_and_undo_gives_theirs_back(player):
    player.go("#/play?game=chess&side=white&history=e4,e5")
    player.press("Set up a position")
    player.field("Or paste a position").fill("4k3/4p3/8/8/8/8/8/4K3 b - - 0 1")
    player.press("Play from here")
    player.sees("It is your turn.")
    assert (player.address()["side"], player.sent("best-move")) == ("black", [])
    player.press("Undo")
    player.sees("Black played 1… e5. It is your turn.")


def test_on_a_phone_setting_up_brings_the_board_back_into_view(arrive, live):
    player = arrive(live.base_url, viewport=PHONE)
    player.go("#/play?game=checkers")
    player.press("Set up a position")
    expect(player.cells().first).to_be_in_viewport()
    expect(player.cells().last).to_be_in_viewport()


def test_a_game_outlasts_a_reload_on_another_view(player):
    player.go("#/play?game=tic-tac-toe&side=both&history=a1,b2")
    player.sees("O played 1… b2.")
    player.visit("Models")
    player.sees("Live version")
    player.page.reload()
    player.sees("Live version")
    player.visit("Play")
    player.sees("O played 1… b2.")


def test_on_a_phone_a_hint_is_in_view_and_has_no_bound_or_bare_number(arrive, live):
    player = arrive(live.base_url, viewport=PHONE)
    moves = player.page.get_by_role("list", name="The best moves").get_by_role("button")
    player.go("#/play?game=chess&history=e4,e5")
    player.press("Hint")
    player.sees(re.compile(r"^\w+ looks best\. The game is about level\.$"))
    player.sees("A percentage is White's winning chance")
    for each in (moves.first, player.button("Search deeper")):
        expect(each).to_be_in_viewport(ratio=1)
    ranking = player.page.request.post(
        f"{player.base_url}best-move", data=player.sent("best-move")[0]
    ).json()["ranking"]
    exact = [each for each in ranking if each["exact"]][:6]
    assert len(exact) < len(ranking)
    expect(moves).to_have_text([re.compile(rf"^\d{each['name']}\d\d%$") for each in exact])

    player.go("#/play?game=solitaire&history=d2-d4")
    player.sees("31 pegs left")
    player.press("Hint")
    expect(moves).to_have_text([re.compile("wins$"), *[re.compile("(wins|unproven)$")] * 2])
    expect(moves.first).to_be_in_viewport(ratio=1)
