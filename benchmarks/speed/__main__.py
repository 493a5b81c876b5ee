"""Measures the tables of benchmarks/speed.md again, and writes each between its markers."""

from benchmarks.page import PAGES, rebuild
from benchmarks.speed import race, strain, switching

TABLES = {
    "ratios": race.ratios,
    "throughput": race.throughput,
    "footprint": race.footprint,
    "strain": strain.beside_others,
    "hints": strain.hints,
    "memory": strain.memory,
    "switching": switching.switches_and_pushes,
}

rebuild(PAGES / "speed.md", TABLES)
