"""Measures the tables of benchmarks/results.md again, and writes each between its markers."""

from benchmarks.page import PAGES, rebuild
from benchmarks.results import (
    boards,
    chess,
    chess_reviews,
    endgames,
    engines,
    gate,
    levels,
    own_games,
    reviews,
    rollouts,
    scales,
    search,
    solitaire,
    solitaire_training,
    tic_tac_toe,
)

TABLES = {
    "pace": search.speed,
    "engines": engines.against_others,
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
    "chess-levels": engines.levels_against_release,
    "puzzle-levels": levels.puzzles,
    "review-proofs": reviews.proofs,
    "chess-reviews": chess_reviews.agreement,
    "chances": scales.calibration,
}


if __name__ == "__main__":  # and not a process of a pool
    rebuild(PAGES / "results.md", TABLES)
