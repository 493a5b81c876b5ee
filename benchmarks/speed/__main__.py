"""Measures the tables of benchmarks/speed.md again, and writes each between its markers."""

from benchmarks.page import PAGES, rebuild
from benchmarks.speed import fairness, hints, race, reports, strain, switching

TABLES = {
    "ratios": race.ratios,
    "throughput": race.throughput,
    "footprint": race.footprint,
    "hints": hints.hints,
    "strain": strain.beside_others,
    "shares": fairness.shares,
    "peak-memory": fairness.peak_memory,
    "memory": strain.memory,
    "switching": switching.switches_and_pushes,
    "reports": reports.reports,
}

rebuild(PAGES / "speed.md", TABLES)
