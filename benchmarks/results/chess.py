"""The chess starter on Lichess's puzzles, and a table beside it."""

import csv
from collections.abc import Iterator
from statistics import fmean, median
from time import process_time

from benchmarks.page import PAGES, PLOTS, Row, count
from bestmove import best_move, find_game, load_network
from bestmove_training.plans import make_plan
from bestmove_training.plots import draw_curves
from bestmove_training.starting import start_run
from bestmove_training.two_player.q_table import starters_curve

PUZZLES = PAGES.parents[1] / "shared/data/chess-puzzles.csv"
KINDS = {"mateIn1": "mates in one", "mateIn2": "mates in two"}


def puzzles() -> Iterator[Row]:
    game = find_game("chess")
    network, seconds = load_network(game), []

    def solves(row: dict[str, str]) -> list[bool]:
        """Whether each of its moves is the puzzle's, or else mates."""
        state, moves, marks = game.read(row["FEN"]), row["Moves"].split(), []
        for theirs, wanted in zip(moves[::2], moves[1::2], strict=True):
            state, started = game.step(state, theirs), process_time()
            action = best_move(network, state).action
            seconds.append(process_time() - started)
            marks.append(action == wanted or game.reward(game.apply(state, action)) == 1)
            if not marks[-1]:
                break
            state = game.step(state, wanted)
        return marks

    kinds: dict[str, list[dict[str, str]]] = {kind: [] for kind in (*KINDS.values(), "others")}
    for row in csv.DictReader(PUZZLES.read_text().splitlines()):
        kinds[next((KINDS[t] for t in row["Themes"].split() if t in KINDS), "others")].append(row)
    for kind, rows in kinds.items():
        seconds.clear()
        marks = list(map(solves, rows))
        yield {
            "puzzles": kind,
            "first move right": count([each[0] for each in marks]),
            "every move right": count(list(map(all, marks))),
            "median time for a move": f"{1000 * median(seconds):.1f} ms",
        }


def tabular() -> Iterator[Row]:
    """`bestmove train chess --method table --plot`"""
    run = start_run(make_plan(find_game("chess"), {"method": "table"}, str))
    *_, progress = run
    curves = {"table": progress.curve, "starter": starters_curve(run.plan.game, progress.rounds)}
    title = f"Chess: a table after each 100 of {progress.episodes:,} games, and the starter alone"
    draw_curves(title, curves).savefig(PLOTS / "tabular.png")
    for name, curve in {
        "the table, in its first 5,000 games": curves["table"][:50],
        "the table, in its last 5,000": curves["table"][-50:],
        "the starter, at `budget` 0": curves["starter"],
    }.items():
        row = {"player": name, "mean rating": f"{fmean(p['rating'] for p in curve):+.0f}"}
        row["plies against random"] = f"{fmean(p['rated_plies'] for p in curve):.0f}"
        if "entries" in curve[-1]:
            row["self-play games drawn"] = f"{fmean(p['draws'] for p in curve):.0%}"
            row["positions with a value"] = f"{curve[-1]['entries']:,}"
        yield row
