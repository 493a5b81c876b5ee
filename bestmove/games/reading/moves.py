"""Reads moves in whatever form a client holds them. docs/notation.md states the rules.

How a move is spelled is for its game to say, in `meanings`. All around that is the same in each.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bestmove.errors import IllegalAction, InvalidRequest, InvalidState, LimitExceeded, quote
from bestmove.games.interface.notation import AnyNotation
from bestmove.games.interface.rules import DRAW
from bestmove.games.reading import move_objects
from bestmove.games.reading.records import RESULT, GameRecord, Phrase, SentMove, Word
from bestmove.games.reading.words import Words, in_line

NULL_MOVES = ("--", "z0", "0000", "@@@@", "null")  # as PGN and UCI write them
MOST_READINGS = 4  # the most interpretations of an ambiguous record to follow at once


class History(NamedTuple):
    states: list[Any]  # before each action, and after the last
    actions: list[Any]
    result: str | None = None  # the winner or a draw, if the record says so


class _Ambiguous(IllegalAction):
    meanings: Sequence[Any]


def read_move(game: AnyNotation, state: Any, sent: SentMove) -> list[tuple[Any, Any]]:
    """Read a move as pairs of an action and the next state. Only a multi-jump has several."""
    played: list[tuple[Any, Any]] = []
    for leg in [sent] if isinstance(sent, Mapping) else game.legs(str(sent).strip()):
        if isinstance(leg, Mapping):
            found = move_objects.meanings(game, state, leg)
        elif leg.lower() in NULL_MOVES and leg not in (legal := game.actions(state)):
            raise IllegalAction(
                f"{quote(leg)} is a null move, which the rules do not allow.", legal
            )
        else:
            found = game.meanings(state, leg)
        if len(found) != 1:
            raise _refusal(game, state, sent if not played else leg, found)
        played.append((found[0], state := game.apply(state, found[0])))
    return played


def play_through(
    game: AnyNotation, start: Any, record: GameRecord, most: float = math.inf
) -> History:
    """Replay a record from `start`. Play may go on past a draw that nobody claimed."""
    _check_tags(game, start, record)
    replay = _Replay(game.without_claims(), start)
    for sent in replay.moves_in(record):
        replay.play(sent)
        if len(replay.readings[0].actions) > most:
            raise too_long(most)
    history, *others = replay.readings
    if others:
        raise replay.doubt
    if record.annotated and not (history.actions or record.tags):
        raise InvalidRequest(
            "This text has only move numbers and comments, and no move. Send the moves with "
            "commas between them, or leave `history` out."
        )
    tag = record.tags.get("result")
    return history._replace(
        result=_outcome_of(game, replay.words.result or (tag.text if tag else ""))
    )


def start_of(game: AnyNotation, record: GameRecord, player: str | None = None) -> Any:
    """Where a record's game began: at its FEN tag, or else at the opening."""
    if not record.fen:
        return game.opening if player is None else game.read(game.write(game.opening), player)
    try:
        return game.read(record.fen, player)
    except InvalidState as error:
        raise InvalidState(f"{error}{in_line(record.tags['fen'])}") from None


def too_long(most: float) -> LimitExceeded:
    return LimitExceeded(
        f"`history` holds up to {most} actions here, and this one has more. Start from a later "
        "`state`."
    )


def _outcome_of(game: AnyNotation, result: str) -> str | None:
    """The winner or a draw. A result such as 1-0 gives the first mover's points first."""
    if not (game.players and RESULT.fullmatch(result)) or result == "*":
        return None
    if result[1] in "/⁄":  # noqa: RUF001
        return DRAW
    first, second = game.players
    return DRAW if result[0] == result[-1] else second if result[0] == "0" else first


def _check_tags(game: AnyNotation, start: Any, record: GameRecord) -> None:
    for name, ours in (("variant", game.variant_tag), ("gametype", game.game_type_tag)):
        tag = record.tags.get(name)
        if tag and tag.text and not re.fullmatch(ours, tag.text, re.IGNORECASE):
            raise InvalidRequest(
                f"The {name} tag says {quote(tag.text)}, which is not the {game.id} that is "
                f"played here.{in_line(tag)}"
            )
    if record.fen and game.position(start_of(game, record)) != game.position(start):
        raise InvalidRequest(
            f"The FEN tag in `history`, {quote(record.fen)}, is not the `state`. Send only one."
        )


class _Replay:
    """Plays a record's moves, following each reading of an ambiguous one until one is left."""

    doubt: IllegalAction  # the error for the ambiguous move, raised if it stays ambiguous

    def __init__(self, game: AnyNotation, start: Any) -> None:
        self.game, self.readings = game, [History([start], [])]
        self.words = Words(self)

    def moves_in(self, record: GameRecord) -> Iterator[SentMove | Word]:
        for item in record.moves:
            try:
                if isinstance(item, Phrase):
                    yield from self.words.moves_in(item, last=item is record.moves[-1])
                else:
                    yield item
            except IllegalAction as error:
                error.actions = self.game.actions(self.readings[0].states[-1])
                raise self._placed(error, None) from None

    def play(self, sent: SentMove | Word) -> None:
        move = sent.text if isinstance(sent, Word) else sent
        going, refusals = [], []
        for history in self.readings:
            try:
                going.append(_extended(history, read_move(self.game, history.states[-1], move)))
            except _Ambiguous as error:
                if len(self.readings) == 1:
                    self.doubt = self._placed(error, sent)
                if not self.game.later_moves_settle or len(self.readings) >= MOST_READINGS:
                    raise self.doubt from None
                for action in error.meanings:
                    twin = History([*history.states], [*history.actions])
                    going.append(_extended(twin, read_move(self.game, twin.states[-1], action)))
            except IllegalAction as error:
                refusals.append(error)
        if not going:
            raise self._placed(refusals[0], sent) from None
        self.readings = going

    def is_legal(self, *moves: str) -> bool:
        state = self.readings[0].states[-1]
        try:
            for move in moves:
                _, state = read_move(self.game, state, move)[-1]
        except IllegalAction:
            return False
        return True

    def move_number(self) -> int:
        return 1 + len(self.readings[0].actions) // max(1, len(self.game.players))

    def may_have_result(self) -> bool:
        states, actions, _ = self.readings[0]
        return bool(actions) and (self.game.resigns or bool(self.game.outcome(states[-1])))

    def _placed(self, error: IllegalAction, sent: object) -> IllegalAction:
        place = f"history[{len(self.readings[0].actions)}]"
        return IllegalAction(f"{place}: {error}{in_line(sent)}", error.actions)


def _extended(history: History, played: list[tuple[Any, Any]]) -> History:
    history.actions.extend(action for action, _ in played)
    history.states.extend(state for _, state in played)
    return history


def _refusal(game: AnyNotation, state: Any, sent: SentMove, found: Sequence[Any]) -> IllegalAction:
    legal = game.actions(state)
    names = {each: game.name(state, each) for each in found or legal}
    choices = ", ".join(name if a == name else f"{a} ({name})" for a, name in names.items())
    way_out = f"Choose from {choices}." if legal else "The game is over."
    if not found:
        return IllegalAction(f"{quote(sent)} is not a legal action here. {way_out}", legal)
    error = _Ambiguous(f"{quote(sent)} could mean more than one action here. {way_out}", legal)
    error.meanings = found
    return error
