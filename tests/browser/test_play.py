import json
import subprocess

from playwright.sync_api import expect

from bestmove.games.built_in import GAMES
from tests.positions import SOLITAIRE
from tests.processes import ROOT, program

CROSS = ["d3-f3", "d5-d3", "c3-e3", "f3-d3", "d2-d4"]  # a solution, worked on paper


def test_the_page_opens_on_solitaire_where_a_move_is_two_clicks(player):
    player.go()
    player.may_press("d2", "b4", "f4", "d6")
    expect(player.cell("d4")).to_have_accessible_name("d4, empty")
    player.move("d2")
    player.may_press("d2", "b4", "d4", "f4", "d6")
    player.audit()
    player.move("d4", "f3-d3")
    player.sees("30 pegs left")
    assert player.address() == {"game": "solitaire", "history": "d2-d4,f3-d3"}

    player.visit("Models")
    player.visit("Play")
    player.sees("30 pegs left")
    player.page.reload()
    player.press("Undo")
    player.sees("31 pegs left")
    expect(player.cell("f3")).to_have_accessible_name("f3, peg")
    player.press("Restart")
    player.sees("32 pegs left")
    player.press("Random first move")
    player.sees("31 pegs left")
    assert player.address()["history"] in ("d2-d4", "b4-d4", "f4-d4", "d6-d4")


def test_a_classic_puzzle_is_solved_by_clicks(player):
    player.go()
    player.field("Start from").select_option("Cross")
    player.sees("6 pegs left")
    player.move(*CROSS)
    player.sees("Solved")
    player.may_press()


def test_it_is_solved_by_keyboard_too(player):
    player.go(f"#/play?game=solitaire&state={SOLITAIRE.write(SOLITAIRE.puzzles['cross'])}")
    player.sees("6 pegs left")
    player.field("Game").focus()
    keys = [  # to each move's peg, and from there to its hole
        ("Tab", "ArrowRight ArrowRight"),
        ("ArrowLeft ArrowLeft ArrowDown ArrowDown", "ArrowUp ArrowUp"),
        ("ArrowLeft", "ArrowRight ArrowRight"),
        ("ArrowRight", "Shift+Tab Shift+Tab"),
        ("ArrowUp", "ArrowDown ArrowDown"),
    ]
    for number, (to_peg, to_hole) in enumerate(keys, start=1):
        for key in f"{to_peg} Enter Escape Space {to_hole} Enter".split():
            player.page.keyboard.press(key)
        player.sees(f"Move {number} was {CROSS[number - 1]}.")
    player.sees("Solved")


def test_a_hint_ranks_every_move_and_says_whether_the_game_can_be_won(player):
    player.go("#/play?game=tic-tac-toe&state=x...o...x&side=o")
    player.press("Hint")
    player.sees("This cannot be won by O against the best play: it is a draw.")
    expect(player.cell("b1")).to_have_accessible_name("b1, empty, ranked 1")
    expect(player.cell("c1")).to_have_accessible_name("c1, empty, ranked 5")  # a corner loses
    expect(player.page.locator(".board .tone-best")).to_have_count(4)
    expect(player.page.locator(".board .tone-lost")).to_have_count(2)
    player.audit()

    player.field("Game").select_option("English solitaire")
    player.field("Start from").select_option("Cross")
    player.sees("6 pegs left")
    player.press("Hint")
    player.sees("This can still be won.")
    player.move("d3-d1")
    player.sees("5 pegs left")
    expect(player.page.locator(".board g")).to_have_count(0)
    player.press("Hint")
    player.sees("This can no longer be won.")


def test_following_the_hints_draws_tic_tac_toe_against_the_engine(player):
    player.go("#/play?game=tic-tac-toe")
    player.field("You play").select_option("O")
    for turn in range(4):
        expect(player.cells(disabled=False)).to_have_count(8 - 2 * turn)
        player.press("Hint")
        player.page.get_by_role("list", name="The best moves").get_by_role("button").first.click()
    player.sees("A draw")


def test_the_engine_plays_at_the_chosen_level_and_undo_takes_its_answer_back_too(player):
    player.go("#/play?game=tic-tac-toe")
    player.field("Level").select_option("Easy")
    player.move("b2")
    expect(player.cells(disabled=False)).to_have_count(7)
    assert [body["level"] for body in player.sent("best-move")] == ["easy"]
    player.press("Undo")
    expect(player.cells(disabled=False)).to_have_count(9)
    assert player.address() == {"game": "tic-tac-toe", "side": "x", "level": "easy"}


def test_a_position_is_set_up_and_the_server_says_whether_it_is_one(player):
    player.go("#/play?game=tic-tac-toe&side=both")
    player.press("Set up a position")
    player.move("a1", "b1")
    player.press("Play from here")
    player.sees("x has 2 marks and o has 0")
    player.excuse(1)
    player.audit()
    player.move("b1")
    player.field("To move").select_option("O")
    player.press("Play from here")
    player.sees("O to move")
    assert player.address()["state"] == "xo....... o"
    player.page.reload()
    player.sees("O to move")


def test_checkers_is_played_from_the_near_side_and_the_engine_answers(player):
    player.go("#/play?game=checkers")
    player.may_press("9", "10", "11", "12")
    expect(player.cell("9")).to_have_accessible_name("9, black man")
    assert player.cell("9").bounding_box()["y"] > player.cell("21").bounding_box()["y"]
    player.move("11-15")
    player.sees("White played 1… ")
    player.audit()
    player.field("You play").select_option("White")
    assert player.cell("9").bounding_box()["y"] < player.cell("21").bounding_box()["y"]

    player.press("Set up a position", "Clear")
    player.move("9", "14", "14", "23", "23")
    player.field("To move").select_option("Black")
    player.field("You play").select_option("White")
    player.press("Play from here")
    player.sees("Black played 1. 9x18x27.")
    player.sees("You lost")


def test_where_two_moves_join_the_same_cells_the_user_picks_one(player):
    player.go("#/play?game=checkers&state=B:W14,15,22,23:BK10")
    player.move("10-10")
    expect(player.button("10x17x26x19x10")).to_be_focused()
    player.press("10x19x26x17x10")
    player.sees("Black played 1. 10x19x26x17x10.")


def test_chess_is_played_from_the_near_side_and_the_engine_answers(player):
    player.go("#/play?game=chess")
    expect(player.cell("g1")).to_have_accessible_name("g1, white knight")
    assert player.cell("g1").bounding_box()["y"] > player.cell("g8").bounding_box()["y"]
    player.move("g1-f3")
    player.sees("Black played 1… ")
    player.audit()

    player.press("Set up a position", "Clear")
    for name, piece in {"h8": "Black king", "g6": "White king", "a7": "White pawn"}.items():
        player.field("A press puts").select_option(piece)
        player.move(name)
    player.press("Play from here")
    player.move("a7-a8")
    player.press("Rook")
    player.sees("You won")
    player.sees("White played 1. a8=R#. Checkmate.")
    expect(player.cell("h8")).to_have_accessible_name("h8, black king, in check")

    player.press("Set up a position")
    player.field("Or paste a position").fill("4k3/8/8/8/8/8/8/4K2R w K -")
    player.press("Play from here")
    player.move("e1-g1")
    expect(player.cell("f1")).to_have_accessible_name("f1, white rook")


def test_every_board_fits_a_phone_either_way_up(arrive, live):
    player = arrive(live.base_url, viewport={"width": 360, "height": 640}, color_scheme="dark")
    for game in GAMES:
        player.go(f"#/play?game={game.id}")
        expect(player.page.get_by_role("group", name=f"{game.title} board")).to_be_visible()
        for width, height in ((640, 360), (360, 640)):
            player.page.set_viewport_size({"width": width, "height": height})
            boxes = player.cells().evaluate_all("all => all.map(c => c.getBoundingClientRect())")
            assert len(boxes) == len(game.cells)
            assert all(box["left"] >= 0 and box["right"] <= width for box in boxes)
            assert min(min(box["width"], box["height"]) for box in boxes) >= 24
            assert abs(boxes[-1]["bottom"] - boxes[0]["top"]) < height
    player.audit()


def test_the_curl_and_the_fetch_that_are_shown_get_the_same_reply(player):
    program("curl"), program("node")
    player.go("#/play?game=solitaire")
    player.move("d2-d4")
    player.sees("POST /step → 200")
    player.page.get_by_text("For frontends").click()
    player.audit()
    script = player.snippet("fetch") + "console.log(JSON.stringify(reply))"
    replies = [
        json.loads(subprocess.check_output(command, cwd=ROOT, stderr=subprocess.DEVNULL))
        for command in (
            ["sh", "-c", player.snippet("curl")],
            ["node", "--input-type=module", "-e", script],
        )
    ]
    assert replies == [json.loads(player.snippet("Reply"))] * 2
    assert replies[0]["state"] == "111101111011111111111111111111111"
