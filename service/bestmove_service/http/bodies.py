"""The JSON that describes games, positions and answers."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove.games.reading.moves import History
from bestmove.search.answer import Answer, Choice
from bestmove.search.review import Review

Body: TypeAlias = dict[str, Any]


def describe_game(game: AnyGame, active: int | None) -> Body:
    return {
        "game": game.id,
        "title": game.title,
        "players": game.players,
        "opening": game.write(game.opening),
        "active": active,
        "budget": asdict(game.budget),
        "cells": [cell._asdict() for cell in game.cells],
        "grid": game.grid,
        "drops": _drops(game),
        "marks": list(game.glyphs),
        "glyphs": list(game.glyphs.values()),
        "goals": list(game.goals),
        "puzzles": [{"name": name, "state": game.write(at)} for name, at in game.puzzles.items()],
    }


def _drops(game: AnyGame) -> bool:
    """Whether pieces fall down columns: the first moves put one on each cell of the bottom row."""
    paths = [game.path(game.opening, action) for action in game.actions(game.opening)]
    bottom = max((cell.row for cell in game.cells), default=0)
    floor = [at for at, cell in enumerate(game.cells) if cell.row == bottom]
    placed = [path.get("to") for path in paths if "from" not in path]
    return bottom > 0 and len(paths) == len(floor) and set(floor) == set(placed)


def describe_position(game: Game[S, A], state: S) -> Body:
    actions = game.actions(state)
    return _heading(game, state) | {
        "board": game.board(state),
        "actions": actions,
        "moves": [_move(game, state, action) for action in actions],
        **game.highlights(state),
        **({} if game.cells else {"picture": game.picture(state)}),
    }


def describe_step(game: Game[S, A], state: S, after: S) -> Body:
    return describe_position(game, after) | {"reward": game.reward_for(state, after)}


def describe_replay(game: AnyGame, history: History) -> Body:
    played = [
        _move(game, state, action) | {"player": game.without_claims().player(state)}
        for state, action in zip(history.states, history.actions, strict=False)
    ]
    told = {"start": game.write(history.states[0]), "played": played, "result": history.result}
    return describe_position(game, history.states[-1]) | told


def describe_answer(
    game: Game[S, A],
    state: S,
    answer: Answer[A],
    *,
    version: int,
    digest: str,
    step: bool,
    lines: bool,
) -> Body:
    body, action = _heading(game, state), answer.action
    if (chosen := answer.chosen) is None:
        body |= dict.fromkeys(("action", "name", "value", "proven"))
    else:
        body |= _move(game, state, chosen.action) | _choice(game, state, chosen)
    body |= {
        **_line(game, state, answer.line),
        "nodes": answer.nodes,
        "truncated": answer.truncated,
        "ranking": [_ranked(game, state, choice, lines) for choice in answer.ranking],
        "model": {"version": version, "digest": digest},
    }
    if step:
        body["next"] = (
            None if action is None else describe_step(game, state, game.apply(state, action))
        )
    return body


def describe_review(
    game: Game[S, A], history: History, review: Review[A], *, version: int, digest: str
) -> Body:
    def described(state: S, choice: Choice[A]) -> Body:
        return _move(game, state, choice.action) | _choice(game, state, choice)

    moves = [
        described(state, each.played)
        | {
            "player": game.without_claims().player(state),
            "judgement": each.judgement,
            "best": described(state, each.best) | _line(game, state, each.best.line),
        }
        for state, each in zip(history.states, review.moves, strict=False)
    ]
    return _heading(game, history.states[-1]) | {
        "start": game.write(history.states[0]),
        "moves": moves,
        "turning_point": review.turning_point,
        "truncated": review.truncated,
        "model": {"version": version, "digest": digest},
    }


def _heading(game: Game[S, A], state: S) -> Body:
    outcome = game.outcome(state)
    return {
        "game": game.id,
        "state": game.write(state),
        "player": game.player(state),
        "done": outcome is not None,
        "outcome": outcome,
        "ending": outcome and game.ending(state),
    }


def _choice(game: Game[S, A], state: S, choice: Choice[A]) -> Body:
    return {
        "action": choice.action,
        "name": game.name(state, choice.action),
        "value": choice.value,
        "proven": choice.proven,
    }


def _ranked(game: Game[S, A], state: S, choice: Choice[A], lines: bool) -> Body:
    entry = _choice(game, state, choice)
    entry["exact"] = choice.exact
    if lines and choice.exact:
        entry |= _line(game, state, choice.line)
    return entry


def _line(game: Game[S, A], state: S, line: Sequence[A]) -> Body:
    names = []
    for action in line:
        names.append(game.name(state, action))
        state = game.apply(state, action)
    return {"line": line, "line_names": names}


def _move(game: Game[S, A], state: S, action: A) -> Body:
    move = {"action": action, "name": game.name(state, action), **game.path(state, action)}
    if isinstance(target := move.get("to"), int):
        _, move["row"], move["col"] = game.cells[target]
    return move
