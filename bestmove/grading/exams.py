"""The fixed positions on which a game's models are graded.

A built-in game ships its exam. Any other's is made from its rules, and a registry keeps that.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from bestmove.errors import InvalidRequest
from bestmove.games import find_game
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove.games.interface.settings import Questions
from bestmove.grading.making import backward, forward
from bestmove.grading.question import Question
from bestmove.grading.solver import Solution

MAKERS: dict[Questions, Callable[[Any], Iterable[Question[Any, Any]]]] = {
    Questions.WHOLE_GAME: lambda game: Solution(game).questions(),
    Questions.BACKWARD: backward.make_exam,
    Questions.FORWARD: forward.make_exam,
}

_known: dict[tuple[str, str | None], tuple[Question[Any, Any], ...]] = {}


def questions(game: Game[S, A]) -> tuple[Question[S, A], ...]:
    """The game's exam, which is read or made once."""
    if (game.id, game.fingerprint) not in _known:
        if isinstance(source := game.exam.questions, Path):
            adopt_exam(game, source.read_text("utf-8"))
        else:
            usual = find_game(game.id) if game.variant else game
            _known[game.id, game.fingerprint] = tuple(_make(usual, source))
    return _known[game.id, game.fingerprint]


def adopt_exam(game: AnyGame, text: str) -> None:
    """Use this CSV text as the game's exam for the rest of the process."""
    _known[game.id, game.fingerprint] = tuple(_read(game, text))


def held_out(game: Game[S, A]) -> list[S]:
    """What training must leave out: the exam, and the positions of the game's other tests."""
    if game.exam.whole:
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


def _make(game: Game[S, A], how: Questions) -> list[Question[S, A]]:
    if not (made := list(MAKERS[how](game))):
        raise InvalidRequest(
            f"No exam can be made for {game.id}: too few of its positions can be proven to be won."
        )
    return made
