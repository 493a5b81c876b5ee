"""Each request in notation-as-sent.jsonl gives its stated result, by POST and by GET."""

import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "data/notation-as-sent.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=range(1, len(LINES) + 1))
def test_a_request_gives_its_stated_result(live, case):
    sent = case["sent"]
    query = {
        name: each if isinstance(each, str) else json.dumps(each) for name, each in sent.items()
    }
    body = live.post("/valid-actions", json=sent).json()
    assert live.get("/valid-actions", params=query).json() == body
    if case.get("refused"):
        assert body["status"] == 422
        return
    assert body.get("code") == case.get("error")
    if "same_as" in case:
        assert body == live.post("/valid-actions", json=sent | {"history": case["same_as"]}).json()
    else:
        assert body.get("state") == case.get("state")


def test_an_action_may_be_an_object_in_a_query_too(live):
    asked = {"game": "tic-tac-toe", "action": '{"row": 0, "col": 1}'}
    assert live.get("/step", params=asked).json()["state"] == ".x......."


def test_a_game_goes_on_past_a_repetition_only_without_claims(live):
    asked = {"game": "chess", "history": "Nf3 Nf6 Ng1 Ng8 " * 2, "budget": 100}
    replies = [
        live.post("/best-move", json=asked | {"claim_draws": x}).json() for x in (True, False)
    ]
    assert [(each["ending"], bool(each["action"])) for each in replies] == [
        ("repetition", False),
        (None, True),
    ]
