"""The JSON that describes games, positions and answers."""

from dataclasses import asdict
from typing import Any, TypeAlias

from bestmove.games.interface import A, AnyGame, Game, S
from bestmove.search.answer import Answer, Choice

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
        "marks": list(game.glyphs),
        "glyphs": list(game.glyphs.values()),
        "goals": list(game.goals),
        "puzzles": [{"name": name, "state": game.write(at)} for name, at in game.puzzles.items()],
    }


def describe_position(game: Game[S, A], state: S) -> Body:
    actions = game.actions(state)
    return _heading(game, state) | {
        "board": game.board(state),
        "actions": actions,
        "moves": [_move(game, state, action) for action in actions],
        **game.highlights(state),
    }


def describe_step(game: Game[S, A], after: S) -> Body:
    return describe_position(game, after) | {"reward": game.reward(after)}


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
        "line": answer.line,
        "nodes": answer.nodes,
        "truncated": answer.truncated,
        "ranking": [_ranked(game, state, choice, lines) for choice in answer.ranking],
        "model": {"version": version, "digest": digest},
    }
    if step:
        body["next"] = None if action is None else describe_step(game, game.apply(state, action))
    return body


def _heading(game: Game[S, A], state: S) -> Body:
    outcome = game.outcome(state)
    return {
        "game": game.id,
        "state": game.write(state),
        "player": game.player(state),
        "done": outcome is not None,
        "outcome": outcome,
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
        entry["line"] = choice.line
    return entry


def _move(game: Game[S, A], state: S, action: A) -> Body:
    return {"action": action, "name": game.name(state, action), **game.path(state, action)}
