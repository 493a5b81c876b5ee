"""Reads a move that comes as an object, such as `{"from": "e2", "to": "e4"}`."""

from collections.abc import Mapping
from typing import Any

from bestmove.errors import IllegalAction, InvalidRequest, quote
from bestmove.games.interface.notation import AnyNotation
from bestmove.games.interface.text import plain

PLACES = {"row": "row", "col": "column", "column": "column"}  # the keys, and a `Cell`'s fields
SPELLINGS = ("action", "name", "san", "lan")
KEYS = {"from", "to", "via", "promotion", *PLACES, *SPELLINGS}
# Other keys that a complete move has in our replies and in chess.js. They are ignored.
REMARKS = {"over", "captured", "value", "proven", "exact", "line", "line_names"}
REMARKS |= {"color", "piece", "flags", "before", "after"}
EXAMPLES = '{"from": "e2", "to": "e4"} or {"row": 1, "col": 1}'


def meanings(game: AnyNotation, state: Any, sent: Mapping[str, object]) -> list[Any]:
    """The legal actions that agree with every field of a move object."""
    whole = not sent.keys().isdisjoint({"from", *SPELLINGS})
    if unknown := sent.keys() - KEYS - (REMARKS if whole else set()):
        stray = quote(min(map(str, unknown)))
        raise InvalidRequest(f"This move cannot have the key {stray}. Send one such as {EXAMPLES}.")
    given = {key: value for key, value in sent.items() if value not in (None, "", [])}
    if not given.keys() & {"to", *PLACES, *SPELLINGS}:
        raise InvalidRequest(f"A move must say where it goes, as in {EXAMPLES}.")
    try:
        return _fitting(game, state, given)
    except _NoCell as error:
        raise IllegalAction(
            f"{game.id} has no cell {quote(error.args[0])}. A cell is a name such as "
            f"{game.cells[0].name!r}, or a number from 0 to {len(game.cells) - 1}.",
            game.actions(state),
        ) from None


class _NoCell(Exception):
    pass


def _fitting(game: AnyNotation, state: Any, given: Mapping[str, object]) -> list[Any]:
    targets = _at_place(game, given)
    if "to" in given:
        targets &= {_cell(game, given["to"])}
    source = _cell(game, given["from"]) if "from" in given else None
    promotion = str(given.get("promotion", ""))
    found = game.between(state, source, targets, promotion)
    if not given.keys() & {"from", "to", *PLACES}:  # a pass goes to no cell
        found = game.actions(state)
    for spelling in (str(given[key]) for key in SPELLINGS if key in given):
        found = [each for each in game.meanings(state, spelling) if each in found]
    if "via" in given:
        way = given["via"] if isinstance(given["via"], list) else [given["via"]]
        via = [_cell(game, each) for each in way]
        found = [each for each in found if game.path(state, each).get("via") == via]
    return found


def _at_place(game: AnyNotation, sent: Mapping[str, object]) -> set[int]:
    """The cells that match the object's `row` and `col`, where it gives them."""
    wanted = [(field, _whole(sent[key], key)) for key, field in PLACES.items() if key in sent]
    fits = (all(getattr(cell, field) == n for field, n in wanted) for cell in game.cells)
    return {index for index, fit in enumerate(fits) if fit}


def _cell(game: AnyNotation, sent: object) -> int:
    """The index of a cell. Text is first tried as a name, since checkers' names start at 1."""
    if isinstance(sent, Mapping):
        if sent.keys() <= PLACES.keys() and len(cells := _at_place(game, sent)) == 1:
            return cells.pop()
        raise _NoCell(sent)
    names, text = [cell.name.lower() for cell in game.cells], plain(str(sent)).strip().lower()
    if isinstance(sent, str) and text in names:
        return names.index(text)
    numbers = [] if isinstance(sent, str) and names[0].isdigit() else range(len(names))
    for number in numbers:
        if text in (str(number), f"{number}.0"):
            return number
    raise _NoCell(sent)


def _whole(sent: object, key: str) -> int:
    text = str(sent).strip().removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 9):
        raise InvalidRequest(f"A move's `{key}` is a whole number from 0, not {quote(sent)}.")
    return int(text)
