"""Splits a drawing into rows of cells in every plausible way. `shapes.py` finds those that fit."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from textwrap import dedent

from bestmove.errors import InvalidState
from bestmove.games.reading.shapes import Rows
from bestmove.games.reading.tokens import SPACE

MAX_LINES = 64
WIDEST = 20  # characters in a row of the largest board, with spaces between its cells
LABELS = ("123456789", "0123456789", ascii_lowercase)
BARS = re.compile(r"[│┃║¦]")
GRID_LINE = re.compile(r"[-+=_|:#*~\s\u2500-\u257f]*")
BETWEEN_ROWS = [re.compile(each) for each in ("/", ";", r"\|", ",", r"\s+", r"(?:\\r)?\\n")]
BETWEEN_CELLS = re.compile(r"[|,;/]")
TABLE_RULE = re.compile(r"[|:\s]*-[-:]+\s*\|[-|:\s]*")  # under a Markdown table's first row
FRAMES = [re.compile(r"\s*\|(.*)\|\s*"), re.compile(r"\s*\| (.*) \|\s*")]
# A whole row between two bars: too wide to be one cell between two blank ones.
ONLY_FRAMED = re.compile(r"(\|[^|]{3}|\s*\|[^|]{5,})\|\s*")
CLOSED = re.compile(r"(.*)[|,;]\s*")
BRACKETED = re.compile(r"\[([^\[\]]*)\]")
SIDE_BY_SIDE = re.compile(r"\][ \t]*\[")
PRINTED_ITEM = re.compile(r"'[^']*'|\"[^\"]*\"|[^\s,]+")


def layouts_of(text: str) -> Iterator[Rows]:
    lines = _unbracket(BARS.sub("|", text)).strip("\r\n").splitlines() or [""]
    if len(lines) > MAX_LINES:
        raise InvalidState(f"A drawing has up to {MAX_LINES} lines; this has {len(lines)}.")
    for rows in _rows(_unlabel(lines)):
        if not all(map(ONLY_FRAMED.fullmatch, rows)):
            yield from _cells(rows)
        if len(rows) == 1 and rows[0].count("|") == 2:  # two bars separate three rows; no frame
            continue
        for edges in [*FRAMES, CLOSED] if len(rows) > 1 else FRAMES:
            inner = [found[1] for found in map(edges.fullmatch, rows) if found]
            if len(inner) == len(rows):
                yield from _cells(inner)


def untrimmed(text: str) -> Iterator[str]:
    """Yield each drawing that this may have been before it was indented or its rows trimmed."""
    lines = text.splitlines()
    if len(lines) > 1 and not any(line.endswith((" ", "\t")) for line in lines):
        gaps = not any(line[1::2].strip() for line in lines)
        ways = lines, dedent(text).splitlines(), [line[::2] for line in lines if gaps]
        for rows, width in product(ways, range(WIDEST)):
            yield "\n".join(row.ljust(width) for row in rows)


def _unbracket(text: str) -> str:
    """Remove square brackets, which may enclose each row, each cell, or a highlighted cell."""
    held = BRACKETED.findall(text)
    if not held or BRACKETED.sub("", text).strip("[], \t\r\n"):
        return BRACKETED.sub(r" \1 ", text)
    if SIDE_BY_SIDE.search(text) and all(len(each.strip()) <= 1 for each in held):
        return re.sub(r"[\[\]]", "", SIDE_BY_SIDE.sub("|", text))
    if re.search("['\"]", text):
        held = [",".join(item.strip("'\"") for item in PRINTED_ITEM.findall(row)) for row in held]
    return "\n".join(held)


def _unlabel(lines: list[str]) -> list[str]:
    """Remove the column labels above the board, and the row labels to its left."""
    heading = "".join(lines[0].replace("|", "").lower().split())
    if len(heading) < 3 or not any(labels.startswith(heading) for labels in LABELS):
        return lines
    for labels in LABELS:
        rows, done = [], 0
        for line in lines[1:]:
            row, labelled = re.subn(rf"(?i)^\s*{labels[done % len(labels)]}(?=[\s|])", "", line)
            rows.append(row)
            done += labelled
        if done == len(heading):
            return rows
    if heading.isalpha() and len(lines) > 1:
        return lines[1:]
    return lines  # digits alone may be a row of numbered cells


def _rows(lines: list[str]) -> Iterator[list[str]]:
    yield lines
    filled = [line for line in lines if line.strip()]
    if len(filled) == 1 and sum(map(str.isspace, lines)) < 2:  # more blank lines may be rows
        yield from _rows_of_line(filled[0])
    elif len(filled) == 1:
        yield [line for line in lines if line]
        return
    if filled != lines:
        yield filled
    if len(filled) > 2 and TABLE_RULE.fullmatch(filled[1]):
        yield [filled[0], *filled[2:]]
        if not filled[0].strip("| "):
            yield filled[2:]
    # Rows are evenly spaced between grid lines, which may look just like empty rows.
    marked = {number for number, line in enumerate(filled) if not GRID_LINE.fullmatch(line)}
    for above, below, step in product(range(3), range(3), range(1, 5)):
        numbers = range(above, len(filled) - below, step)
        centred = abs(above - below) <= (step > 1) and len(filled) - below - 1 in numbers
        if centred and 1 < len(numbers) < len(filled) and marked.issubset(numbers):
            yield [filled[number] for number in numbers]


def _rows_of_line(whole: str) -> Iterator[list[str]]:
    for separator, line in product(BETWEEN_ROWS, dict.fromkeys([whole, whole.strip()])):
        if 1 < len(rows := separator.split(line)) < MAX_LINES:
            yield rows
            if len(rows) > 3 and not rows[-1]:  # a separator closes each row
                yield rows[:-1] if rows[0] else rows[1:-1]


def _cells(rows: list[str]) -> Iterator[Rows]:
    if any(map(BETWEEN_CELLS.search, rows)):
        yield [[_bare(cell) for cell in BETWEEN_CELLS.split(row)] for row in rows]
        if len(set("".join(rows))) == 2:  # a bar may be one of two `marks`
            yield rows
        return
    if all(len(row.split()) < 2 for row in rows):  # with spaces inside, outer ones may be cells
        yield [row.strip() for row in rows]
    yield [re.sub(r"[ \t]", SPACE, row) for row in rows]
    yield [row.split() for row in rows]
    if any("\t" in row for row in rows):
        yield [row.split("\t") for row in rows]
    if not any(row[1::2].strip() for row in rows):
        yield [row[::2].replace(" ", SPACE) for row in rows]


def _bare(cell: str) -> str:
    """Strip a cell of spaces, quotes, and the underscores that draw a grid line, as in `_x_`."""
    cell = cell.strip().strip("'\"")
    return (cell.strip("_") or cell[:1]) if cell[:1] == cell[-1:] else cell
