"""Whether each level is a step up from the one below."""

from collections.abc import Iterator

from benchmarks.page import Row
from bestmove import find_game, load_network
from bestmove.search.levels import LEVELS
from tests.levels import match

GAMES = 200


def ladder() -> Iterator[Row]:
    duel, *puzzles = (
        load_network(find_game(each)) for each in ("tic-tac-toe", "solitaire", "solitaire-triangle")
    )
    below = None
    for level in LEVELS:
        row = {"level": f"`{level}`", (heading := "tic-tac-toe: wins / draws / losses"): ""}
        if below:
            results = match(duel, level, below, games=GAMES)
            row[heading] = " / ".join(str(results[each]) for each in ("wins", "draws", "losses"))
        for network in puzzles:
            row[f"`{network.game.id}`: solved"] = str(match(network, level, games=GAMES)["wins"])
        yield row
        below = level
