"""The fixed positions on which a game's models are graded.

A built-in game ships its exam. Any other's is made from its rules, and a registry keeps that.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from bestmove.errors import InvalidRequest
from bestmove.games import find_game
from bestmove.games.interface import A, AnyGame, Game, Puzzle, S
from bestmove.grading import backward, forward
from bestmove.grading.question import Question
from bestmove.grading.solver import Solution

_known: dict[tuple[str, str | None], tuple[Question[Any, Any], ...]] = {}


def questions(game: Game[S, A]) -> tuple[Question[S, A], ...]:
    """A small game's exam is the whole game."""
    if (game.id, game.fingerprint) not in _known:
        if game.folder and not game.small:
            adopt_exam(game, (game.folder / "exam.csv").read_text("utf-8"))
        else:
            _known[game.id, game.fingerprint] = tuple(
                _make(find_game(game.id) if game.variant else game)
            )
    return _known[game.id, game.fingerprint]


def adopt_exam(game: AnyGame, text: str) -> None:
    """From now on, this is the game's exam."""
    _known[game.id, game.fingerprint] = tuple(_read(game, text))


def held_out(game: Game[S, A]) -> list[S]:
    """What training must leave out: the exam, and the positions of the game's other tests."""
    if game.small:
        return []
    others = game.folder and game.folder / "held_out.txt"
    lines = others.read_text("utf-8").splitlines() if others and others.exists() else []
    return [*(question.state for question in questions(game)), *map(game.read, lines)]


def write_exam(game: Game[S, A], asked: Iterable[Question[S, A]]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["state", "winning_actions"])
    writer.writerows((game.write(q.state), " ".join(map(str, sorted(q.right)))) for q in asked)
    return text.getvalue()


def _read(game: Game[S, A], text: str) -> Iterator[Question[S, A]]:
    for row in csv.DictReader(io.StringIO(text)):
        state, winning = game.read(row["state"]), row["winning_actions"].split()
        yield Question(state, frozenset(a for a in game.actions(state) if str(a) in winning))


def _make(game: Game[S, A]) -> list[Question[S, A]]:
    if game.small:
        return list(Solution(game).questions())
    made = backward.make_exam(game) if isinstance(game, Puzzle) else forward.make_exam(game)
    if not made:
        raise InvalidRequest(
            f"No exam can be made for {game.id}: too few of its positions can be proven to be won."
        )
    return made
