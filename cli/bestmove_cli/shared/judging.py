"""Waits for the gate's matches, with a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import click

from bestmove.errors import BestmoveError
from bestmove.games.game import AnyGame
from bestmove.matches.contest import MOST_PAIRS
from bestmove_cli.shared.output import printable
from bestmove_registry.errors import MatchPending
from bestmove_registry.interface import Registry
from bestmove_registry.records import Record

T = TypeVar("T")


@contextmanager
def match_progress() -> Iterator[Callable[[int], None]]:
    """A progress bar. Yields a function that takes the number of games played, and shows it."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    games = TextColumn("{task.completed} games, of at most {task.total}")
    columns = TextColumn("The gate's match"), BarColumn(), games, TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True))
    task = bar.add_task("", total=2 * MOST_PAIRS)
    with ExitStack() as stack:

        def show(played: int) -> None:
            if not bar.live.is_started:
                stack.enter_context(bar)
            bar.update(task, completed=played)

        yield show


def judged(registry: Registry, game: AnyGame, version: int) -> Record:
    with match_progress() as show:
        return registry.judge(game, version, show)


def with_verdict(registry: Registry, game: AnyGame, pushed: Record) -> Record:
    """Play a pushed version's matches. If that fails, warn and return its record unchanged."""
    if game.exam.by_match:
        try:
            return judged(registry, game, pushed.version)
        except BestmoveError as error:
            click.echo(printable(f"Its match is not finished. {error}"), err=True)
    return pushed


def through_gate(registry: Registry, game: AnyGame, version: int, change: Callable[[], T]) -> T:
    """Call `change`, and whenever it raises `MatchPending`, play the matches and try again."""
    while True:
        try:
            return change()
        except MatchPending:
            judged(registry, game, version)
