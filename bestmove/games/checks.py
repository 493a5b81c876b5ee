"""The test suite for a game: plays it at random, and checks what the rest of bestmove relies on."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from bestmove.errors import BestmoveError, InvalidGame, quote
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.looks import Cell
from bestmove.games.interface.rules import DRAW, LONGEST_GAME, SOLVED, STUCK
from bestmove.games.interface.settings import Budget
from bestmove.games.reading.game_files import ID
from bestmove.games.two_player import TwoPlayerGame

WORD = re.compile(r"[^\s,]+")  # an action or a player's name: it must fit in a query or an exam
MAX_ACTIONS = 1024
MAX_BUDGET = 5_000_000
HIGHLIGHTS = ("winning_cells", "check")


def check_game(game: AnyGame, *, games: int = 100, seed: int = 0) -> None:
    """Play random games, and raise `InvalidGame` with the position if one breaks a rule."""
    _check_description(game)
    rng, movers = Random(seed), set[str | None]()
    for _ in range(games):
        state, played = game.opening, list[Any]()
        try:
            while actions := _check_state(game, state):
                _require(len(played) < LONGEST_GAME, f"a game must end within {LONGEST_GAME} plies")
                movers.add(game.player(state))
                state = _check_move(game, state, action := rng.choice(actions))
                played.append(action)
                if isinstance(game, TwoPlayerGame) and game.cell_symmetries:
                    _check_images(game, state, rng.choice(game.cell_symmetries))
        except BestmoveError as error:
            where = f"after the actions {played[:60]}" if played else "in the opening"
            raise InvalidGame(f"{game.id} fails {where}. {error}") from error
    _require(not games or movers >= set(game.players), "`turn` must give both players a move")
    usable = isinstance(game.budget, Budget) and 0 <= game.budget.default <= MAX_BUDGET
    _require(usable, f"`budget` is a whole number up to {MAX_BUDGET:,}, set on the class")


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise InvalidGame(f"It breaks this rule: {rule}.")


def _check_description(game: AnyGame) -> None:
    _require(
        isinstance(game, Game), f"a game is an instance of a `TwoPlayerGame`, not {quote(game)}"
    )
    for name in ("id", "title", "players", "cells", "glyphs", "opening"):
        _require(hasattr(game, name), f"{type(game).__name__} needs `{name}`")
    _require(ID.fullmatch(game.id), "`id` is up to 64 small letters, digits, - and _")
    sides = {side.lower() for side in game.players if WORD.fullmatch(side) and side != DRAW}
    _require(game.built_in or len(sides) == len(game.players) == 2, "`players` is two words")
    _require(all(isinstance(cell, Cell) for cell in game.cells), "each of `cells` is a `Cell`")
    places = [cell[1:] for cell in game.cells]
    _require(places or game.picture(game.opening), "a game needs `cells`")
    _require(places == sorted(set(places)), "`cells` come once each, in reading order")
    glyphs = {glyph for glyph in game.glyphs.values() if len(glyph) == 1 and glyph.strip()}
    _require(len(glyphs) == len(game.glyphs), "each mark needs a visible character of its own")
    _require(
        all(isinstance(m, str | int | None) for m in game.glyphs), "a mark is text or a number"
    )
    _require(sum(not mark for mark in game.glyphs) < 2, "only one mark is empty: None, or 0")
    _require(game.actions(game.opening), "the opening must have an action")


def _check_state(game: AnyGame, state: Any) -> list[Any]:
    """Check one state against the rules of the interface, and return its legal actions."""
    _require(_is_hashable(state), "a state must be hashable, as a tuple is")
    actions, outcome, board = game.actions(state), game.outcome(state), game.board(state)
    kinds = set(map(type, actions))
    _require(kinds in ({int}, {str}, set()), "actions are all whole numbers, or all text")
    _require(
        actions == sorted(set(actions)),
        f"`actions` must be `sorted(set(…))`, unlike {quote(actions)}",
    )
    _require(len(actions) <= MAX_ACTIONS, f"a position has up to {MAX_ACTIONS} actions")
    _require(all(WORD.fullmatch(str(each)) for each in actions), "an action has no space or comma")
    _require(actions or outcome, "a position with no `outcome` must have an action")
    _require(not (actions and outcome), "`actions` must be empty once there is an `outcome`")
    endings = (*game.players, DRAW) if game.players else (SOLVED, STUCK)
    _require(outcome in (None, *endings), f"`outcome` is None or one of {', '.join(endings)}")
    _require(len(board) == len(game.cells), "`board` has a mark for each of `cells`")
    strangers = [*set(board) - game.glyphs.keys()]
    _require(not strangers, f"`glyphs` must have each mark of `board`, and lacks {strangers}")
    for name, cells in game.highlights(state).items():
        _require(name in HIGHLIGHTS, f"the keys of `highlights` are {' and '.join(HIGHLIGHTS)}")
        indices = isinstance(cells, list) and set(cells) <= set(range(len(game.cells)))
        _require(indices, "`highlights` gives lists of indices into `cells`")
    again = game.read(game.write(state))
    _require(game.position(again) == game.position(state), "`set_up` or `read` must give it back")
    rows = game.encode([state, game.opening])
    _require(rows.shape == (2, game.features), "`encode` gives a row of one length for each state")
    _require(rows.dtype == np.float32 and np.isfinite(rows).all(), "`encode` gives finite float32")
    _require((rows[:1] == game.encode([state])).all(), "a row of `encode` is that state's alone")
    return actions


def _check_move(game: AnyGame, state: Any, action: Any) -> Any:
    """Check one move against the rules of the interface, and return the next state."""
    written, after = game.write(state), game.apply(state, action)
    _require(game.write(state) == written, "`apply` must leave its state as it was")
    _require(game.apply(state, action) == after, "`apply` must give an equal state each time")
    name, mover = game.name(state, action), game.player(state)
    _require(game.names_have_commas or "," not in name, "a name has no comma")
    _require(game.step(state, name) == after, f"the name {name!r} must mean only its own action")
    _require(game.step(state, action) == after, f"no other action may be named {str(action)!r}")
    cells = np.hstack([[], *game.path(state, action).values()])
    _require(set(cells) <= set(range(len(game.cells))), "`path` gives indices into `cells`")
    if game.players:
        _require(mover in game.players, "`turn` is one of `players`")
    if isinstance(game, TwoPlayerGame):
        _require(game.turn(after) in game.players, "`turn` is one of `players`, even at the end")
    return after


def _check_images(game: TwoPlayerGame[Any, Any], state: Any, cells: tuple[int, ...]) -> None:
    """Check that a state's image under one of the game's symmetries plays as the state does."""

    def facts(state: Any, order: Sequence[int]) -> object:
        board = game.board(state)
        return tuple(board[at] for at in order), game.player(state), game.outcome(state)

    def future(state: Any, order: Sequence[int]) -> set[object]:
        children = (game.apply(state, action) for action in game.actions(state))
        return {facts(each, order) for each in (state, *children)}

    board, rule = game.board(state), "an image under `symmetries` must"
    image = game.set_up([board[at] for at in cells], game.turn(state))
    same = future(state, cells) == future(image, range(len(cells)))
    _require(same, f"{rule} have the same outcome, and the images of the same moves")
    row = game.encode([state])[0, list(game.row_symmetries[game.cell_symmetries.index(cells)])]
    _require((row == game.encode([image])[0]).all(), f"{rule} only reorder each plane of `encode`")


def _is_hashable(state: object) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True
