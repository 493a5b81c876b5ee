import asyncio
import gc
import unicodedata
from itertools import combinations
from threading import current_thread

import pytest

from bestmove.games.interface import text
from bestmove_service.http import play_schemas

LONG_GAME = "Nf3 Nf6 Ng1 Ng8 " * 3 + " " * 300


def test_refused_requests_leave_no_schema_behind_for_each_combination_of_fields(client):
    names = ["player", "marks", "goal", "model", "budget", "lines", "level", "seed", "step"]
    for size in (3, 4, 5):
        for fields in combinations(names, size):
            assert client.post("/best-move", json=dict.fromkeys(fields, 0.5)).status_code == 422
    gc.collect()
    assert sum(type(each) is play_schemas.SearchSchema for each in gc.get_objects()) < 100


@pytest.mark.parametrize("route", ["/valid-actions", "/step", "/best-move", "/review"])
def test_a_long_game_is_replayed_off_the_event_loop(client, monkeypatch, route):
    def replay(*arguments):
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()
        threads.append(current_thread())
        return play_through(*arguments)

    threads, play_through = [], play_schemas.play_through
    monkeypatch.setattr(play_schemas, "play_through", replay)
    more = {"/step": {"action": "e4"}, "/valid-actions": {}}.get(route, {"budget": 0})
    asked = {"game": "chess", "history": LONG_GAME, "claim_draws": False} | more
    assert (client.post(route, json=asked).status_code, len(threads)) == (200, 1)


def test_no_long_run_of_accents_is_normalised_in_one_call(monkeypatch):
    """That call takes quadratic time, and holds the interpreter's lock whatever its thread."""
    sizes, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, piece: sizes.append(len(piece)) or normalize(form, piece),
    )
    assert text.plain("e\u0301 \uff14" + "\u0315\u0300" * 16_000).startswith("\u00e9 4")
    assert max(sizes) < 40
