"""Measures the tables of docs/results.md again, and writes each between its markers."""

from functools import partial

from benchmarks.page import DOCS, rebuild
from benchmarks.results import (
    boards,
    chess,
    continued,
    endgames,
    gate,
    levels,
    matches,
    own_games,
    reviews,
    search,
    solitaire,
    solitaire_training,
    tic_tac_toe,
    uci,
)

TABLES = {
    "pace": search.speed,
    "checkers-release": partial(search.against_release, "checkers"),
    "chess-release": partial(search.against_release, "chess"),
    "stockfish": search.against_stockfish,
    "mates": search.mates_in_three,
    "careless": search.careless,
    "from-starter": continued.from_the_starter,
    "in-a-row": continued.in_a_row,
    "gate": gate.measured,
    "gate-simulated": gate.simulated,
    "nights": gate.nights,
    "endgames": endgames.three_against_two,
    "against-random": tic_tac_toe.against_published,
    "methods": tic_tac_toe.compare_methods,
    "smallest": tic_tac_toe.smallest,
    "learning": solitaire_training.learning,
    "alone": solitaire.alone,
    "search": solitaire.with_search,
    "lost": solitaire.lost,
    "boards": boards.starters,
    "shared": boards.one_network,
    "checkers": partial(matches.against_baselines, "checkers"),
    "chess": partial(matches.against_baselines, "chess"),
    "puzzles": chess.puzzles,
    "tabular": chess.tabular,
    "connect-four": own_games.connect_four,
    "drawn-boards": own_games.drawn_boards,
    "levels": levels.ladder,
    "puzzle-levels": levels.puzzles,
    "review-proofs": reviews.proofs,
    "review-time": reviews.time_taken,
    "uci": uci.on_the_clock,
}


if __name__ == "__main__":  # and not a process of a pool
    rebuild(DOCS / "results.md", TABLES)
