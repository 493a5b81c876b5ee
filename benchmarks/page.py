"""Where results go, and what they look like there."""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import TypeAlias

from matplotlib.figure import Figure

PAGES = Path(__file__).parent
PLOTS = PAGES / "plots"

Row: TypeAlias = dict[str, str]
"""Cells by heading."""


def rebuild(page: Path, tables: Mapping[str, Callable[[], Iterable[Row]]]) -> None:
    """Measure the tables that the command line names, and write each between its markers."""
    parser = argparse.ArgumentParser(description=f"Measures the tables of {page.name} again.")
    parser.add_argument("tables", nargs="*", help=f"the default is all: {', '.join(tables)}")
    names = parser.parse_args().tables or list(tables)
    if strangers := set(names) - set(tables):
        parser.error(f"There is no table {strangers.pop()!r}.")
    for name in names:
        rows = []
        for row in tables[name]():
            print(*row.values(), sep=" | ", flush=True)
            rows.append(row)
        before, rest = page.read_text().split(start := f"<!-- {name} -->\n")
        page.write_text(f"{before}{start}\n{markdown(rows)}\n{rest[rest.index('<!-- end -->') :]}")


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


def draw_bars(
    name: str,
    panels: Mapping[str, Mapping[str, float]],
    unit: str = "%",
    scale: float = 100,
    form: str = "{:.1f}",
) -> None:
    """A panel for each measure, with a bar for each contender."""
    figure = Figure(figsize=(4 * len(panels) + 2, 2.8), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for panel, (title, values) in zip(axes, panels.items(), strict=True):
        lengths = [scale * value for value in values.values()]
        panel.bar_label(panel.barh(list(values)[::-1], lengths[::-1]), fmt=form, padding=3)
        panel.set(title=title, xlim=(0, 1.18 * max(lengths)), xlabel=unit)
        panel.locator_params(axis="x", nbins=6)
    figure.savefig(PLOTS / name, dpi=110)
