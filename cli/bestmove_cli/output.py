"""How results are printed. They go to standard output, and all else to standard error."""

import json

import click

from bestmove.grading.grades import Grade


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def printable(text: str) -> str:
    """Someone else's text, with anything that a terminal would act on spelled out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def describe_grade(grade: Grade) -> str:
    return (
        f"Score {grade['score']:.2%} on {grade['positions']:,} positions: "
        f"{grade['alone']:.2%} alone, {grade['with_search']:.2%} with search."
    )
