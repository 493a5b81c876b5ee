"""Measures the tables of docs/results.md again, and writes each between its markers."""

from benchmarks.page import DOCS, rebuild
from benchmarks.results import boards, checkers, levels, solitaire, solitaire_training, tic_tac_toe

TABLES = {
    "against-random": tic_tac_toe.against_published,
    "methods": tic_tac_toe.compare_methods,
    "smallest": tic_tac_toe.smallest,
    "learning": solitaire_training.learning,
    "alone": solitaire.alone,
    "search": solitaire.with_search,
    "lost": solitaire.lost,
    "boards": boards.starters,
    "shared": boards.one_network,
    "checkers": checkers.matches,
    "levels": levels.ladder,
}


rebuild(DOCS / "results.md", TABLES)
