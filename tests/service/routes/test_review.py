import pytest

KINGS = "1-5 32-28 5-1 28-32 "


def test_a_review_has_an_entry_for_each_action_and_is_cached(live):
    asked = {"game": "tic-tac-toe", "history": "a1 b1", "level": "easy", "step": True}
    first, again = (live.post("/review", json=asked) for _ in range(2))
    body = first.json()
    assert (body["start"], body["state"], body["truncated"]) == (".........", "xo.......", False)
    assert (body["model"]["version"], again.content) == (1, first.content)
    assert "hit" in again.headers["Cache-Status"]
    assert [(x["name"], x["player"], x["value"], x["judgement"]) for x in body["moves"]] == [
        ("a1", "x", 0, "best"),
        ("b1", "o", -1, "blunder"),
    ]
    best = body["moves"][1]["best"]
    assert (best["action"], best["value"], best["line"][0], best["line_names"][0]) == (
        4,
        0,
        4,
        "b2",
    )


def test_two_ways_to_one_position_are_two_reviews(live):
    ways = ("a1 b2 c3", "c3 b2 a1")
    bodies = [live.post("/review", json={"game": "tic-tac-toe", "history": x}).json() for x in ways]
    assert [" ".join(move["name"] for move in body["moves"]) for body in bodies] == list(ways)


def test_a_multi_jump_is_judged_jump_by_jump_and_for_the_goal(live):
    asked = {"game": "solitaire-triangle", "state": "110000100000000", "history": ["a1-a3-a5"]}
    moves, missed = (
        live.post("/review", json=asked | x).json()["moves"] for x in ({}, {"goal": "e5"})
    )
    assert [(each["name"], each["proven"]) for each in moves] == [
        ("a1-a3", "win"),
        ("a3-a5", "win"),
    ]
    assert {each["proven"] for each in missed} == {"loss"}


def test_it_takes_up_to_600_plies(live):
    asked = {"game": "checkers", "state": "B:WK32:BK1", "budget": 0}
    assert len(live.post("/review", json=asked | {"history": KINGS * 150}).json()["moves"]) == 600
    for history in (KINGS * 150 + "1-5", (KINGS * 151).split()):
        assert (
            live.post("/review", json=asked | {"history": history}).json()["code"]
            == "limit_exceeded"
        )
    assert live.post("/review", json=asked).json()["moves"] == []


def test_the_same_moves_with_another_result_have_another_turning_point(live):
    def turning_point(result):
        asked = {"game": "chess", "history": f"1. e4 e5 2. Ba6 Qg5 {result}", "budget": 2000}
        return live.post("/review", json=asked).json()["turning_point"]

    assert [turning_point(each) for each in ("0-1", "1-0", "1/2-1/2")] == [2, 3, None]


@pytest.mark.parametrize(
    ("game", "history", "result"),
    [
        ("chess", '[Result "0-1"]\n\n1. e4 e5', "black"),
        ("chess", '[Result "1-0"]\n\n1. e4 e5 *', "white"),
        ("chess", "e4 e5 1-0", "white"),
        ("chess", "1. e4 e5 ½-½", "draw"),
        ("chess", "1. e4 e5 *", None),
        ("checkers", "1. 11-15 23-19 2-0", "black"),
        ("checkers", "1. 11-15 23-19 1-1", "draw"),
        ("tic-tac-toe", ["b2", "a1"], None),
    ],
)
def test_a_replay_has_the_moves_and_the_records_result(live, game, history, result):
    body = live.post("/replay", json={"game": game, "history": history}).json()
    first, second = (move["player"] for move in body["played"])
    assert (body["result"], body["player"]) == (result, first)
    assert first != second
