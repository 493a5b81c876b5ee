"""Reads moves in whatever form a client holds them. docs/notation.md states the rules.

How a move is spelled is for its game to say, in `meanings`. All around that is the same in each.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from bestmove.errors import IllegalAction, InvalidRequest, LimitExceeded, quote
from bestmove.games.moves import objects
from bestmove.games.moves.records import RESULT, Phrase, Record, SentMove

if TYPE_CHECKING:
    from bestmove.games.interface import AnyGame

SPACED_MOVE = 7  # words, at the most


class History(NamedTuple):
    states: list[Any]  # before each action, and after the last
    actions: list[Any]


def read_move(game: "AnyGame", state: Any, sent: SentMove) -> list[tuple[Any, Any]]:
    """Its action and the state after it. Solitaire's multi-jump has several."""
    played: list[tuple[Any, Any]] = []
    for leg in [sent] if isinstance(sent, Mapping) else game.legs(str(sent).strip()):
        if isinstance(leg, Mapping):
            found = objects.meanings(game, state, leg)
        else:
            found = game.meanings(state, leg)
        if len(found) != 1:
            raise _refusal(game, state, sent if not played else leg, found)
        played.append((found[0], state := game.apply(state, found[0])))
    return played


def play_through(game: "AnyGame", start: Any, record: Record, most: float = math.inf) -> History:
    """The game that a record tells of. It may go on past a draw that nobody claimed."""
    if record.fen and game.position(game.read(record.fen)) != game.position(start):
        raise InvalidRequest(
            f"The FEN tag in `history`, {quote(record.fen)}, is not the `state`. Send only one."
        )
    rules, history = game.without_claims(), History([start], [])
    for item in record.moves:
        for sent in _moves_in(rules, history, item) if isinstance(item, Phrase) else [item]:
            try:
                played = read_move(rules, history.states[-1], sent)
            except IllegalAction as error:
                place = f"history[{len(history.actions)}]"
                raise IllegalAction(f"{place}: {error}", error.actions) from None
            history.actions.extend(action for action, _ in played)
            history.states.extend(state for _, state in played)
            if len(history.actions) > most:
                raise too_long(most)
    return history


def too_long(most: float) -> LimitExceeded:
    return LimitExceeded(
        f"`history` holds up to {most} actions here, and this one has more. Start from a later "
        "`state`."
    )


def _moves_in(game: "AnyGame", history: History, phrase: Phrase) -> Iterator[str]:
    """One move with spaces in it, or a move for each word. `history` grows meanwhile."""

    def legal(text: str) -> bool:
        with suppress(IllegalAction):
            return bool(read_move(game, history.states[-1], text))
        return False

    if 1 < len(words := phrase.words) <= SPACED_MOVE and legal(whole := " ".join(words)):
        yield whole
        return
    for word, following in zip(words, [*words[1:], None], strict=True):
        if following is None:
            aside = bool(RESULT.fullmatch(word.removesuffix(".")))
        else:  # a move's number with no full stop
            aside = word == str(len(history.actions) // 2 + 1) and not following.isdigit()
        if not aside or legal(word):
            yield word


def _refusal(game: "AnyGame", state: Any, sent: SentMove, found: Sequence[Any]) -> IllegalAction:
    legal = game.actions(state)
    names = {each: game.name(state, each) for each in found or legal}
    choices = ", ".join(name if a == name else f"{a} ({name})" for a, name in names.items())
    fault = "could mean more than one action" if found else "is not a legal action"
    way_out = f"Choose from {choices}." if legal else "The game is over."
    return IllegalAction(f"{quote(sent)} {fault} here. {way_out}", legal)
