"""Reads what a board's cells hold, by the client's `marks` or by the game's glyphs."""

import json
from collections.abc import Callable, Sequence

from bestmove.errors import InvalidRequest, InvalidState, quote
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.notation import AnyNotation, Marks
from bestmove.games.reading.shapes import Layout
from bestmove.games.reading.tokens import spelling, token

Reader = Callable[[Layout], list[Mark]]
# Ways to compare marks, strictest first, so that `O` and `o` may be two marks.
LIKENESSES = (repr, spelling, token)


def check_marks(game: AnyNotation, marks: Marks | None) -> None:
    if marks is None:
        return
    values = {repr(mark) for mark in marks.values() if isinstance(mark, str | float | int | None)}
    if len(values) < len(marks) or sorted(map(str.lower, marks)) != sorted(game.mark_names):
        wanted = game.mark_names and f"a different mark for each of {', '.join(game.mark_names)}"
        raise InvalidRequest(f"In {game.id}, `marks` has {wanted or 'no use'}.")


def read_marks(game: AnyNotation, marks: Marks) -> Reader:
    check_marks(game, marks)
    meanings = {name.lower(): mark for name, mark in marks.items()}

    def meaning(layout: Layout, cell: int, item: object) -> Mark:
        for like in LIKENESSES:
            if len(names := [n for n, mark in meanings.items() if like(mark) == like(item)]) == 1:
                return game.mark_names[names[0]]
        raise InvalidState(f"Cell {layout.cells[cell].name} holds {quote(item)}: not in `marks`.")

    def interpret(layout: Layout) -> list[Mark]:
        layout.check_fillers(*(mark for name, mark in meanings.items() if game.mark_names[name]))
        return [meaning(layout, *each) for each in enumerate(layout.items)]

    return interpret


def by_glyphs(game: AnyNotation) -> Reader:
    """The default reader, in which each cell holds one of the game's marks or its glyph."""
    spellings = [
        *((glyph, mark) for mark, glyph in game.glyphs.items()),
        *((m, m) for m in game.glyphs),
    ]
    taken = {token(text) for text, _ in spellings}
    spellings += [(text, m) for m in game.glyphs if not m for text in "._-" if text not in taken]

    def meaning(layout: Layout, cell: int, item: object) -> Mark:
        for like in LIKENESSES:
            if len(found := {mark for text, mark in spellings if like(text) == like(item)}) == 1:
                return found.pop()
        glyphs, names = " ".join(game.glyphs.values()), ", ".join(game.mark_names)
        raise InvalidState(
            f"Cell {layout.cells[cell].name} holds {quote(item)}. Use one of {glyphs} for each "
            f"cell, or say in `marks` what you have for {names}."
        )

    def interpret(layout: Layout) -> list[Mark]:
        layout.check_fillers(*(text for text, mark in spellings if mark))
        return [meaning(layout, *each) for each in enumerate(layout.items)]

    return interpret


def unclear(layout: Layout, names: Sequence[str], likely: Sequence[str]) -> InvalidState:
    """The error for a board with ambiguous marks. Its example pairs `names` with `likely`."""
    firsts = {layout.cells[layout.marks.index(kind)].name: kind for kind in layout.commonest[-4:]}
    found = ", ".join(f"{cell} holds {quote(layout.kinds[kind])}" for cell, kind in firsts.items())
    sent = [*map(layout.kinds.get, likely), *names[len(likely) :]]
    example = json.dumps(dict(zip(names, sent, strict=False)), default=str)
    return InvalidState(
        f"Cell {found}. Which is which? Send one mark for each of {', '.join(names)}, and say so "
        f"in `marks`, such as {example}."
    )
