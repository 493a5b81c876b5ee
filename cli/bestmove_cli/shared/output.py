"""How results are printed. They go to standard output, and all else to standard error."""

import json
from collections.abc import Iterable, Sequence

import click

from bestmove.grading.grades import Grade
from bestmove_registry.errors import GateFailed
from bestmove_registry.records import UNPLAYED, Elo, Verdict

UNWRAPPED = 10_000  # columns: no value is cut or folded, so that grep and a narrow terminal see all


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2, default=vars))


def print_result(as_json: bool, result: object, *lines: str) -> None:
    if as_json:
        print_json(result)
    else:
        print_lines(*lines)


def print_lines(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False, width=UNWRAPPED)
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def printable(text: str) -> str:
    """Escape unprintable characters, so that untrusted text cannot control the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def describe_time(iso: str | None) -> str | None:
    return iso and iso[:19].replace("T", " ")


def describe_grade(grade: Grade) -> str:
    parts = [
        f"Score {grade['score']:.2%} on {grade['positions']:,} positions: "
        f"{grade['alone']:.2%} alone, {grade['with_search']:.2%} with search."
    ]
    if "strength" in grade:
        parts.append(f"Strength {grade['strength']:.1%}.")
    if "floor" in grade:
        parts.append(f"The gate needs {grade['floor']:.1%} alone.")
    if "slowed_by" in grade:
        parts.append(
            f"It is served with a budget of only {grade['budget']:,}, because the dense evaluator "
            f"cannot run {grade['slowed_by']}."
        )
    return " ".join(parts)


def describe_elo(lead: Elo) -> str:
    return "{elo:+} ({low:+} to {high:+})".format_map(lead)


def describe_verdict(verdict: Verdict) -> str:
    reasons, match = verdict["reasons"], verdict["match"]
    if reasons:
        lead = "It has no verdict yet." if reasons[0]["code"] == UNPLAYED else "It fails the gate."
        return " ".join([lead, *(reason["detail"] for reason in reasons)])
    parts = ["It passes the gate, and is a gain." if verdict["gain"] else "It passes the gate."]
    if match:
        games = "Against version {against} it won {wins}, drew {draws} and lost {losses}:"
        parts += [games.format_map(match), f"Elo {describe_elo(match)}."]
    return " ".join(parts)


def describe_refusal(refusal: GateFailed) -> list[str]:
    grade: Grade = refusal.findings["grade"]
    active: Grade | None = refusal.findings["active_grade"]
    return [
        str(refusal),
        f"  This model: {describe_grade(grade)}",
        *([f"  The active: {describe_grade(active)}"] if active else []),
        *(
            f"  In {each['state']!r} at budget {each['budget']} it plays {each['played']}, "
            f"instead of {' or '.join(each['right'])}."
            for each in grade["mistakes"]
        ),
    ]
