"""`bestmove review`"""

from collections import Counter
from typing import TextIO

import click

from bestmove import find_game
from bestmove.errors import InvalidRequest, LimitExceeded
from bestmove.games.game import AnyGame
from bestmove.games.reading.moves import play_through, start_of
from bestmove.games.reading.records import GameRecord, read_records
from bestmove.network.runtime import Network
from bestmove.search import review as reviews
from bestmove.search.review.judgements import LOSSES
from bestmove_cli.shared.arguments import game_argument, goal_option, json_option
from bestmove_cli.shared.output import print_json, print_lines, print_table
from bestmove_cli.shared.registries import chosen_registry
from bestmove_registry.gate import require_fit
from bestmove_registry.records import ACTIVE, read_reference
from bestmove_service.http.bodies import Body, describe_review

MAX_CHARACTERS = 4_000_000
SHOWN_PLIES = 6  # of a better move's line


@click.command()
@game_argument
# Older programs save names and comments in Latin-1. Replacing those bytes changes no move.
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"))
@click.option("--number", type=click.IntRange(1), help="Which game of the file, counted from 1.")
@click.option("--state", help="Where the game began, if not at the opening or its FEN tag.")
@goal_option
@click.option("--claim-draws/--no-claim-draws", default=True, help="Whether a claim ends a line.")
@click.option("--model", default=ACTIVE, help="A version or an alias in the registry.")
@click.option("--budget", type=int, help="Positions to search for each move.")
@click.option("--movetime", type=int, help="Milliseconds to search for each move.")
@json_option
def review(
    game: AnyGame,
    file: TextIO,
    number: int | None,
    state: str | None,
    goal: str | None,
    claim_draws: bool,
    model: str,
    budget: int | None,
    movetime: int | None,
    as_json: bool,
) -> None:
    """Judge each move of a game, and show the better one.

    FILE holds PGN, PDN, moves parted by spaces, or a JSON array. `-` reads standard input.
    """
    game, record = find_game(game.id, goal, claim_draws), _read_game(file, number)
    start = game.read(state) if state else start_of(game, record)
    history = play_through(game, start, record, reviews.MAX_PLIES)
    if not history.actions:
        raise InvalidRequest(f"{file.name} holds no moves.")
    stored, weights = chosen_registry().fetch(game, read_reference(model))
    require_fit(game, stored)
    judged = reviews.review(Network(game, weights), history, budget=budget, movetime=movetime)
    body = describe_review(game, history, judged, version=stored.version, digest=stored.digest)
    if as_json:
        print_json(body)
        return
    if (ply := judged.turning_point) is not None:
        print_lines(_turning(ply + 1, body["moves"][ply]), "")
    rows = [_row(ply, move) for ply, move in enumerate(body["moves"], 1)]
    print_table(["ply", "player", "move", "value", "judgement", "better", "its line"], rows)
    print_lines("", *_summary(game, body))


def _read_game(file: TextIO, number: int | None) -> GameRecord:
    if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
        raise LimitExceeded(f"{file.name} is past {MAX_CHARACTERS:,} characters. Split it.")
    records = list(read_records(text))
    if (number or 0) > len(records) or (not number and len(records) > 1):
        held = f"{len(records)} games" if len(records) > 1 else "1 game"
        raise InvalidRequest(
            f"{file.name} holds {held}. Pick one with --number, from 1 to {len(records)}."
        )
    return records[(number or 1) - 1].checked()


def _turning(ply: int, move: Body) -> str:
    if not (player := move["player"]):
        return f"Move {ply}, {move['name']}, lost the game."
    better = move["best"]["name"]
    return f"The game turned at ply {ply}, where {player} played {move['name']} and not {better}."


def _row(ply: int, move: Body) -> list[object]:
    best, fault = move["best"], move["judgement"] in LOSSES
    line = best["line_names"]
    shown = " ".join([*line[:SHOWN_PLIES], "…"] if len(line) > SHOWN_PLIES else line)
    better = [f"{best['name']} ({_worth(best)})", shown] if fault else []
    return [ply, move["player"], move["name"], _worth(move), move["judgement"], *better]


def _worth(move: Body) -> str:
    return str(move["proven"] or f"{move['value']:+.2f}")


def _summary(game: AnyGame, body: Body) -> list[str]:
    lines = []
    for side in game.players:
        counts = Counter(move["judgement"] for move in body["moves"] if move["player"] == side)
        faults = ", ".join(f"{name} {counts[name]}" for name in LOSSES)
        lines.append(f"{side.capitalize()}: {faults}.")
    short = ", which had too little time for some moves" if body["truncated"] else ""
    return [*lines, f"Judged by version {body['model']['version']}{short}."]
