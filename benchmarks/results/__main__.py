"""Measures the tables of benchmarks/results.md again, and writes each between its markers."""

from benchmarks.page import PAGES, rebuild
from benchmarks.results import (
    boards,
    chess,
    endgames,
    gate,
    levels,
    own_games,
    reviews,
    rollouts,
    search,
    solitaire,
    solitaire_training,
    tic_tac_toe,
)

TABLES = {
    "pace": search.speed,
    "stockfish": search.against_stockfish,
    "mates": search.mates_in_three,
    "careless": search.careless,
    "gate": gate.measured,
    "gate-simulated": gate.simulated,
    "nights": gate.nights,
    "rollouts": rollouts.simulated,
    "endgames": endgames.three_against_two,
    "against-random": tic_tac_toe.against_published,
    "methods": tic_tac_toe.compare_methods,
    "smallest": tic_tac_toe.smallest,
    "learning": solitaire_training.learning,
    "alone": solitaire.alone,
    "search": solitaire.with_search,
    "boards": boards.starters,
    "puzzles": chess.puzzles,
    "tabular": chess.tabular,
    "own-games": own_games.against_mcts,
    "levels": levels.ladder,
    "puzzle-levels": levels.puzzles,
    "review-proofs": reviews.proofs,
}


if __name__ == "__main__":  # and not a process of a pool
    rebuild(PAGES / "results.md", TABLES)
