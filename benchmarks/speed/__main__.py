"""Measures the tables of docs/speed.md again, and writes each between its markers."""

from benchmarks.page import DOCS, rebuild
from benchmarks.speed import game, race, strain, switching

TABLES = {
    "ratios": race.ratios,
    "throughput": race.throughput,
    "footprint": race.footprint,
    "game": game.whole_games,
    "strain": strain.beside_others,
    "hints": strain.hints,
    "memory": strain.memory,
    "switching": switching.switches_and_pushes,
}

rebuild(DOCS / "speed.md", TABLES)
