"""Draws learning curves."""

from collections.abc import Mapping, Sequence
from math import nan

from matplotlib.figure import Figure

from bestmove_training.loop import Point

CROWDED = 100  # points, which then get no dots
TITLES = {
    "loss": "loss",
    "solved": "share of self-play games solved",
    "plies": "plies in a self-play game",
    "draws": "share of self-play games drawn",
    "rating": "400 \N{MULTIPLICATION SIGN} (wins \N{MINUS SIGN} losses) / games, against random",
    "rated_plies": "plies in a game against random",
    "pegs_left": "pegs left from the opening, alone",
    "wins_first": "wins against random, moving first",
    "wins_second": "wins against random, moving second",
    "losses": "losses against random",
}


def draw_curves(title: str, curves: Mapping[str, Sequence[Point]]) -> Figure:
    """A panel for each figure, with a line for each curve that has it."""
    shown = [name for name in TITLES if any(_whole(curve, name) for curve in curves.values())]
    figure = Figure(figsize=(3.4 * len(shown), 3.2), dpi=110, layout="constrained")
    figure.suptitle(title, parse_math=False)
    for place, name in enumerate(shown, start=1):
        panel = figure.add_subplot(1, len(shown), place, title=TITLES[name], xlabel="round")
        panel.title.set_fontsize("medium")
        panel.grid(alpha=0.3)
        for label, curve in curves.items():
            rounds, values = ([point.get(key, nan) for point in curve] for key in ("round", name))
            panel.plot(rounds, values, ".-" if len(curve) < CROWDED else "-", label=label)
    figure.axes[0].legend()
    return figure


def _whole(curve: Sequence[Point], name: str) -> bool:
    return all(name in point for point in curve)
