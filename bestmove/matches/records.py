"""Writes a game as a PGN or PDN record."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import count

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S


def write_record(game: Game[S, A], actions: Sequence[A], tags: Mapping[str, str]) -> str:
    """The record of a game from the opening. A result of 1-0 is a win for the first mover."""
    state, words, numbers, last = game.opening, [], count(1), None
    for action in actions:
        if last != (mover := game.player(state)) == game.player(game.opening):
            words.append(f"{next(numbers)}.")
        last = mover
        words.append(str(action) if game.names_have_commas else game.name(state, action))
        state = game.apply(state, action)
    first, second = game.players
    result = {first: "1-0", second: "0-1"}.get(str(game.outcome(state)), "1/2-1/2")
    tags = {**tags, "Result": result, **game.record_tags}
    lines = [f'[{name} "{_escape(text)}"]' for name, text in tags.items()]
    moves = textwrap.fill(" ".join([*words, result]), 79, break_on_hyphens=False)
    return "\n".join([*lines, "", moves, ""])


def _escape(text: str) -> str:
    plain = "".join(each if each.isprintable() else " " for each in text)
    return plain.replace("\\", "\\\\").replace('"', '\\"')
