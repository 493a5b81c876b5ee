"""`bestmove match`"""

import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from rich.console import Console
from rich.progress import track

from bestmove import search
from bestmove.games.game import AnyGame
from bestmove.matches.play import PlayedGame, play_game
from bestmove.matches.records import write_record
from bestmove.matches.statistics import Sprt, Tally
from bestmove_cli.match.checkpoint import MatchCheckpoint, refuse_other_searches
from bestmove_cli.match.players import find_contender
from bestmove_cli.match.results import (
    MOST_GAMES,
    games_option,
    read_sprt,
    seed_option,
    summarise,
    summarise_test,
)
from bestmove_cli.shared.arguments import Number, game_argument, json_option
from bestmove_cli.shared.files import named
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import chosen_registry


@click.command()
@game_argument
@click.argument("first")
@click.argument("second")
@games_option
@click.option("--budget", type=int, help="Positions to search, for both.  [default: the game's]")
@click.option(
    "--movetime",
    default=100,
    type=click.IntRange(1, 600_000),
    help="A UCI engine's milliseconds for each move.",
)
@seed_option
@click.option(
    "--sprt",
    "test",
    type=Number(-1000, 1000),
    nargs=2,
    callback=read_sprt,
    metavar="ELO0 ELO1",
    help=f"Stop once a test tells these leads apart; --games is then {MOST_GAMES:,} by default.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Save the games in this .pdn or .pgn file.",
)
@json_option
def match(
    game: AnyGame,
    first: str,
    second: str,
    games: int,
    budget: int | None,
    movetime: int,
    seed: int,
    test: Sprt | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Play FIRST against SECOND, each side of each opening, and rate the result.

    Each is a version, an alias, an ONNX file, `random`, `material`, or in chess an engine such as
    `uci:stockfish,UCI_Elo=1500`. If a match is stopped, the same command in the same folder goes on
    with it.
    """
    if not game.players:
        raise click.UsageError(f"{game.id} is for one player. Use `bestmove evaluate`.")
    if (
        test
        and click.get_current_context().get_parameter_source("games") is ParameterSource.DEFAULT
    ):
        games = MOST_GAMES
    output = out and named(out, ".pdn", ".pgn")
    given, budget, registry = budget, search.settle_budget(game, budget), cache(chosen_registry)
    found = (find_contender(game, word, budget, movetime, registry) for word in (first, second))
    names, identities, players = zip(*found, strict=True)
    refuse_other_searches(game.id, identities, given, seed)
    checkpoint = MatchCheckpoint(game.id, identities, budget, seed)
    if done := len(checkpoint.games):
        click.echo(f"Resuming after game {done}, from {checkpoint.path}.", err=True)
    scores: list[float] = []
    for number in track(range(games), "Playing", console=Console(stderr=True)):
        if number >= done:
            checkpoint.add(play_game(game, players, seed, number))
        scores.append(checkpoint.games[number].score)
        if test and number % 2 and test.decide(Tally(scores)) is not None:
            break

    played = checkpoint.games[: len(scores)]
    if output:
        output.write(_records(game, names, played).encode())
    result, said = summarise(names, budget, scores)
    if test:
        result["sprt"], verdict = summarise_test(test, scores)
        said.append(verdict)
    print_result(as_json, result, *said)
    if len(checkpoint.games) == len(scores):  # keep a checkpoint that has a longer match's games
        checkpoint.path.unlink()


def _records(game: AnyGame, names: Sequence[str], played: Sequence[PlayedGame[Any]]) -> str:
    records = []
    event = {"Event": "bestmove match", "Site": "?", "Date": time.strftime("%Y.%m.%d")}
    for number, each in enumerate(played):
        sides = {
            side.capitalize(): names[(at + number) % 2] for at, side in enumerate(game.players)
        }
        tags = {**event, "Round": str(number + 1), **sides}
        records.append(write_record(game, each.actions, tags))
    return "\n".join(records)
