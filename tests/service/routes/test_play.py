import re

import pytest

from tests.positions import OPENING, each_board


def ask(live, route, **fields):
    response = live.post(route, json=fields)
    assert response.status_code == 200, response.text
    return response.json()


def test_valid_actions_describes_the_opening(live):
    body = live.get("/valid-actions?game=solitaire").json()
    cells = {"from": 4, "over": 9, "to": 16, "row": 3, "col": 3}
    assert body.pop("moves")[0] == {"action": 7, "name": "d2-d4"} | cells
    assert body == {
        "game": "solitaire",
        "state": OPENING,
        "board": [int(digit) for digit in OPENING],
        "player": None,
        "done": False,
        "outcome": None,
        "ending": None,
        "actions": [7, 31, 44, 68],
    }


@pytest.mark.parametrize("action", [2, "2", "c1", "C1", 2.0])
def test_step_plays_an_action_or_its_name(live, action):
    assert ask(live, "/step", game="tic-tac-toe", state="xx.oo....", action=action) == {
        "game": "tic-tac-toe",
        "state": "xxxoo....",
        "board": ["x", "x", "x", "o", "o", None, None, None, None],
        "player": None,
        "done": True,
        "outcome": "x",
        "ending": "line",
        "actions": [],
        "moves": [],
        "reward": 1,
        "winning_cells": [0, 1, 2],
    }


def test_best_move_takes_a_win_in_one(live):
    body = ask(live, "/best-move", game="tic-tac-toe", state="xx.oo....")
    ranking, model = body.pop("ranking"), body.pop("model")
    best = {"action": 2, "name": "c1", "value": 1.0, "proven": "win"}
    assert body == best | {
        "game": "tic-tac-toe",
        "state": "xx.oo....",
        "player": "x",
        "done": False,
        "outcome": None,
        "ending": None,
        "to": 2,
        "row": 0,
        "col": 2,
        "line": [2],
        "line_names": ["c1"],
        "nodes": 5,
        "truncated": False,
    }
    assert (ranking[0], ranking[1]["action"], len(ranking)) == (best | {"exact": True}, 5, 5)
    assert model["version"] == 1
    assert re.fullmatch("sha256:[0-9a-f]{64}", model["digest"])


def test_o_may_start(live):
    board = ["x", "x", None, "o", "o", None, None, None, None]
    body = ask(live, "/best-move", game="tic-tac-toe", state=board, player="o")
    assert (body["state"], body["action"]) == ("xx.oo.... o", 5)
    assert ask(live, "/step", game="tic-tac-toe", player="o", action=4)["state"] == "....o...."


@pytest.mark.parametrize("first", [7, 31, 44, 68])
def test_following_best_move_with_step_solves_solitaire(live, first):
    position = ask(live, "/step", game="solitaire", action=first)
    while not position["done"]:
        here = {"game": "solitaire", "state": position["state"]}
        answer = ask(live, "/best-move", **here, step=True)
        assert answer["proven"] == "win"
        assert ask(live, "/valid-actions", **here, history=answer["line"])["outcome"] == "solved"
        assert any(move.items() <= answer.items() for move in position["moves"])
        position = ask(live, "/step", **here, action=answer["action"])
        assert answer["next"] == position
    assert (position["outcome"], position["reward"]) == ("solved", 0)


@pytest.mark.parametrize(
    ("game", "state", "outcome"),
    [("tic-tac-toe", "xxxoo....", "x"), ("solitaire", "1" * 33, "stuck")],
)
def test_a_finished_game_has_no_best_move(live, game, state, outcome):
    body = ask(live, "/best-move", game=game, state=state, step=True)
    assert (body["done"], body["outcome"], body["ranking"], body["line"]) == (True, outcome, [], [])
    assert body["action"] is body["name"] is body["value"] is body["next"] is None


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        ("/valid-actions?game=Peg_Solitaire&history=7,b3-d3", {"history": ["d2-d4", 13]}),
        ("/step?game=solitaire&action=d2-d4&_=1699&history=", {"action": 7, "_": 1}),
        ("/best-move?game=solitaire&budget=50&step=true&model=1", {"budget": 50, "step": True}),
        ("/best-move?game=solitaire&player=null&budget=", dict.fromkeys(["player", "model"])),
        (
            "/best-move?game=tictactoe&state=xx.oo....+o",
            {"game": "tic-tac-toe", "state": "xx.oo.... o", "history": None, "step": None},
        ),
    ],
)
def test_get_and_post_give_the_same_body(live, address, fields):
    posted = ask(live, address.split("?")[0], **{"game": "solitaire"} | fields)
    assert live.get(address).json() == posted


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", ""])
def test_a_body_is_json_whatever_its_type_and_may_have_a_byte_order_mark(live, kind):
    body = '{\r\n"game": "solitaire"}\r\n'.encode("utf-8-sig")
    response = live.post("/valid-actions", content=body, headers={"Content-Type": kind})
    assert response.json()["state"] == OPENING


def test_a_kept_reply_is_revalidated_by_its_etag(live):
    address = "/best-move?game=tic-tac-toe&state=x........"
    first = live.get(address)
    assert first.headers["Cache-Control"] == "no-cache"
    for tags in (first.headers["ETag"], f'"other", W/{first.headers["ETag"]}') * 3:
        again = live.get(address, headers={"If-None-Match": tags})
        assert (again.status_code, again.content) == (304, b"")
    live.get(
        address, headers=[("If-None-Match", first.headers["ETag"]), ("If-None-Match", '"other"')]
    )
    assert live.get(address, headers={"If-None-Match": '"other"'}).content == first.content


def test_games_lists_boards_budgets_and_versions(live):
    solitaire, tic_tac_toe, *others = live.get("/games").json()["games"]
    assert (solitaire["players"], solitaire["opening"], solitaire["active"]) == ([], OPENING, 1)
    assert solitaire["cells"][0] == {"name": "c1", "row": 0, "column": 2}
    assert solitaire["cells"][16] == {"name": "d4", "row": 3, "column": 3}
    assert (tic_tac_toe["players"], tic_tac_toe["budget"]["default"]) == (["x", "o"], 0)
    assert (solitaire["title"], solitaire["goals"]) == ("English solitaire", [16])
    assert (solitaire["marks"], tic_tac_toe["marks"]) == ([0, 1], ["x", "o", None])
    assert (solitaire["grid"], others[4]["grid"]) == ("square", "triangular")
    assert solitaire["puzzles"][0] == {
        "name": "cross",
        "state": "000010001110000010000001000000000",
    }
    most = tic_tac_toe["budget"]["max"]
    assert ask(live, "/best-move", game="tic-tac-toe", budget=most)["proven"] == "draw"


def test_a_level_and_a_seed_choose_the_move_that_the_reply_describes(live):
    asked = {"game": "tic-tac-toe", "state": "x...o....", "step": True}
    best, actions = live.post("/best-move", json=asked).json(), set()
    for seed in range(-5, 10):
        weak = asked | {"level": "easy", "seed": seed}
        body = live.post("/best-move", json=weak).json()
        assert body == live.get("/best-move", params=weak).json()
        assert body["ranking"] == best["ranking"]
        chosen = {key: body[key] for key in ("action", "name", "value", "proven")}
        assert chosen | {"exact": True} in best["ranking"]
        assert body["line"][0] == body["to"] == body["action"]
        assert body["next"]["board"][body["action"]] == "x"
        actions.add(body["action"])
    assert len(actions) > 2
    for wrong in ({"level": "expert"}, {"level": 3}, {"seed": 1.5}, {"seed": "x"}):
        assert live.post("/best-move", json=asked | wrong).json()["code"] == "invalid_request"


@each_board
def test_every_board_is_played_to_its_solution(live, game):
    line = live.get("/best-move", params={"game": game.id}).json()["line"]
    last = live.post("/step", json={"game": game.id, "history": line[:-1], "action": line[-1]})
    assert (last.json()["outcome"], last.json()["reward"]) == ("solved", 0)


def test_an_answer_is_cached_with_what_the_draw_rules_remember(live):
    asked = {"game": "checkers", "state": "W:WK31,K32:BK1"}
    to_and_fro = ["32-28", "1-5", "28-32", "5-1"] * 2
    for _ in range(2):
        steps = [ask(live, "/step", **asked, history=to_and_fro[:n], action="5-1") for n in (3, 7)]
        assert [(each["state"], each["outcome"]) for each in steps] == [
            (asked["state"], None),
            (asked["state"], "draw"),
        ]
        answers = [ask(live, "/best-move", **asked, history=to_and_fro[:n]) for n in (3, 7)]
        assert [each["proven"] for each in answers] == [None, "draw"]


def test_a_ranking_says_which_values_are_exact_and_lines_gives_their_play(client):
    plain, three = (client.get(f"/best-move?game=chess{more}").json for more in ("", "&lines=3"))
    assert (plain["ranking"][0]["exact"], plain["ranking"][-1]["exact"]) == (True, False)
    assert not any("line" in each for each in plain["ranking"])
    assert [each["line"][0] for each in three["ranking"][:3]] == [
        each["action"] for each in three["ranking"][:3]
    ]
    assert all(("line" in each) == each["exact"] for each in three["ranking"])


@pytest.mark.parametrize("query", ["lines=0", "movetime=0", "movetime=10001", "lines=x"])
def test_lines_and_movetime_have_limits(client, query):
    assert client.get(f"/best-move?game=chess&{query}").status_code == 422
