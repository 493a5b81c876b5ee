"""Where results go, and what they look like there."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import TypeAlias

from matplotlib.figure import Figure

PAGE = Path(__file__).parents[2] / "docs/results.md"
PLOTS = PAGE.with_name("plots")

Row: TypeAlias = dict[str, str]
"""Cells by heading."""


def markdown(rows: Sequence[Row]) -> str:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    lines = [headings, ["---"] * len(headings)]
    lines += [[row.get(heading, "") for heading in headings] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def count(marks: Sequence[bool]) -> str:
    return f"{sum(marks):,} of {len(marks):,}"


def spread(values: Sequence[float], form: str) -> str:
    """The median, and the range if there is one."""
    low, middle, high = (format(each, form) for each in (min(values), median(values), max(values)))
    return middle if low == high else f"{middle} ({low} to {high})"


def draw_bars(name: str, panels: Mapping[str, Mapping[str, float]]) -> None:
    """A panel for each measure, with a bar for each player's share."""
    figure = Figure(figsize=(4 * len(panels) + 2, 2.8), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for panel, (title, shares) in zip(axes, panels.items(), strict=True):
        bars = panel.barh(list(shares)[::-1], [100 * share for share in shares.values()][::-1])
        panel.bar_label(bars, fmt="%.1f", padding=3)
        panel.set(title=title, xlim=(0, 115), xlabel="%")
    figure.savefig(PLOTS / name, dpi=110)
