from playwright.sync_api import expect

from tests.positions import GOAL, SOLITAIRE


def test_the_engine_solves_solitaire_and_keeps_to_its_proven_line(player):
    player.go("#/watch")
    player.press("Step")
    player.sees("The engine has proven a win")
    player.audit()
    player.field("Speed").fill("1")
    player.press("Start")
    player.sees("30 pegs left")
    player.press("Pause")
    player.field("Speed").fill("5")
    player.press("Start")
    player.sees("Solved")
    assert SOLITAIRE.replay(SOLITAIRE.opening, player.address()["history"].split(",")) == GOAL
    assert len(player.sent("best-move")) == 1
    expect(player.button("Start")).to_be_disabled()


def test_it_plays_on_from_the_users_game_which_stays_as_it_was(player):
    player.go("#/play?game=tic-tac-toe&history=a1,b2")
    player.visit("Watch the engine play on from here")
    player.field("Speed").fill("5")
    player.field("Model").select_option("v1 · starter")
    player.press("Start")
    player.sees(". The board is full.")
    assert {(body["model"], body["budget"]) for body in player.sent("best-move")} == {("1", 0)}
    player.visit("Play")
    player.sees("O played 1… b2.")


def test_it_says_which_result_it_has_proven(player):
    player.go("#/watch?game=chess&history=f3,e5,g4")
    player.press("Step")
    player.sees("Black played 2… Qh4#. Checkmate.")
    for history, result in [("a1,b1,a2", "a win for X"), ("a1,b1", "a win for X"), ("a1", "draws")]:
        player.go(f"#/watch?game=tic-tac-toe&history={history}&search=on")
        player.sees("Press Start")
        player.press("Step")
        expect(player.page.get_by_text("has proven")).to_contain_text(result)
