"""Reviews, pasted games, and solitaire's goal and outlook."""

from playwright.sync_api import expect

from tests.browser.test_taps import PHONE
from tests.positions import SOLITAIRE, pegs

PGN = '[Event "Club"]\r\n\r\n1. e4 {best by test} e5 2. Qh5 Nc6 3. Bc4 Nf6?? 4. Qxf7# 1-0\r\n'
CROSS = SOLITAIRE.write(SOLITAIRE.puzzles["cross"])


def test_a_pasted_game_is_reviewed_with_a_graph_its_faults_and_the_better_move(player):
    page = player.page
    player.go("#/play?game=chess")
    expect(player.button("Review the moves")).to_be_disabled()
    player.press("Paste a game")
    player.field("Or paste a game").fill(PGN * 2)
    player.press("Play from here")
    player.sees("holds 2 games")
    player.excuse(1)
    player.field("Or paste a game").fill(PGN)
    expect(page.get_by_role("alert")).to_be_empty()
    player.press("Play from here")
    player.sees("White played 4. Qxf7#. Checkmate.")

    player.press("Review the game")
    player.sees("This was a blunder, and it decided the game. It loses by force. Better was ")
    expect(player.cell("g8")).to_have_accessible_name("g8, black knight")
    expect(page.locator(".board .tone-best, .board .tone-lost")).to_have_count(2)
    graph = page.get_by_role("img", name="The game's values")
    expect(graph.locator(".tone-lost")).to_have_text("??")
    player.audit()
    player.press("Next move")
    player.sees("This was the best move. It wins by force.")
    expect(player.button("Next move")).to_be_disabled()
    page.reload()
    player.sees("4. Qxf7#")
    expect(player.listed().nth(2)).to_have_text("3.Bc4Nf6??")
    player.sees("Black made 1 blunder.")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="3. Bc4")).to_be_visible()
    player.press("Nf6, blunder")
    expect(page.get_by_role("heading", name="3… Nf6")).to_be_visible()
    player.press("Play on from here")
    player.sees("White played 3. Bc4. It is your turn.")
    page.go_back()
    player.sees("White wins")


def test_on_a_phone_a_pasted_game_and_a_chosen_fault_bring_the_board_into_view(arrive, live):
    player = arrive(live.base_url, viewport=PHONE)
    player.go("#/play?game=chess")
    player.press("Paste a game")
    player.field("Or paste a game").fill(PGN)
    for button in ("Play from here", "Review the game", "Nf6, blunder", "Next fault"):
        player.button(button).evaluate("it => it.scrollIntoView()")
        player.page.wait_for_timeout(500)  # or it might be the second half of a double tap
        player.press(button)
        for corner in ("a8", "h1"):
            expect(player.cell(corner)).to_be_in_viewport()


def test_pdn_with_its_own_start_is_taken_and_back_leaves_the_review(player):
    player.go("#/play?game=checkers")
    player.press("Paste a game")
    player.field("Or paste a game").fill('[FEN "W:W18:B9"]\n1... 18-14 2. 9x18 1-0')
    player.press("Play from here")
    player.sees("White has no move left.")
    for leave in (player.page.go_back, lambda: player.press("Back to the game")):
        player.press("Review the game")
        player.sees("1… 18-14")
        leave()
        player.sees("Black wins")
        expect(player.button("Review the moves")).to_be_focused()


def test_solitaire_says_whether_it_can_be_won_and_goes_back_to_where_it_could(player):
    player.go(f"#/play?game=solitaire&state={CROSS}&history=d3-f3")
    player.sees("It can still be won.")
    expect(player.page.get_by_role("button", name="Take me back")).to_have_count(0)
    player.move("d4-d6")
    player.sees("It can no longer be won.")
    player.audit()
    player.press("Review the moves")
    player.sees("This move lost the game. Better was d5-d3, in green, which wins")
    player.press("Back to the game", "Take me back to where it could")
    player.sees("It can still be won.")
    assert player.address()["history"] == "d3-f3"


def test_the_goal_hole_is_chosen_and_a_last_peg_beside_it_is_told(player):
    player.go(f"#/play?game=solitaire&state={SOLITAIRE.write(pegs('d2', 'd3'))}")
    player.move("d3-d1")
    player.sees("One peg, in the wrong hole")
    player.sees("The last peg is on d1, and the goal is d4.")
    player.field("Goal hole").select_option("d1")
    player.sees("Solved")
    expect(player.page.locator("#play .goal")).to_have_attribute("data-name", "d1")
    player.page.reload()
    player.press("Undo")
    player.sees("Leave one peg, on d1.")
    player.field("Goal hole").select_option("c1")
    player.sees("It cannot be won from this start.")
    player.move("d2-d4")
    player.sees("The last peg is on d4, and the goal is c1.")
    player.sees("It cannot be won from this start.")


def test_a_pasted_game_is_the_users_own_to_undo_and_to_bring_back(player):
    player.go("#/play?game=tic-tac-toe&side=both&history=b2,a1")
    player.press("Paste a game")
    player.field("Or paste a game").fill("a1 b1 a1")
    player.press("Play from here")
    player.sees("After 2 moves: 'a1' is not a legal action here.")
    player.excuse(1)
    player.field("Or paste a game").fill("a1 b1 c1 a2")
    player.field("You play").select_option("Both sides")
    player.press("Play from here", "Undo")
    player.sees("X played 2. c1.")
    player.press("Restart")
    player.may_press(*(column + row for row in "123" for column in "abc"))
    player.page.route("**/review", lambda route: route.abort())
    player.press("Undo", "Review the moves")
    player.sees("No review")
    player.excuse(1)


def test_every_search_of_one_game_has_that_games_seed(player):
    player.go("#/play?game=solitaire")
    player.move("d2-d4")
    player.sees("It can still be won.")
    player.press("Hint")
    player.sees("This can still be won.")
    player.press("Review the moves")
    player.sees("You made no mistakes.")
    [seed] = {each.get("seed") for each in player.sent("best-move") + player.sent("review")}
    assert seed is not None
