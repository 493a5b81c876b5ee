"""Measures the tables of docs/results.md again, and writes each between its markers."""

import argparse

from benchmarks.results import boards, levels, solitaire, solitaire_training, tic_tac_toe
from benchmarks.results.page import PAGE, markdown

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
    "levels": levels.ladder,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"the default is all: {', '.join(TABLES)}")
    names = parser.parse_args().tables or list(TABLES)
    if strangers := set(names) - set(TABLES):
        parser.error(f"There is no table {strangers.pop()!r}.")
    for name in names:
        rows = []
        for row in TABLES[name]():
            print(*row.values(), sep=" | ", flush=True)
            rows.append(row)
        table = markdown(rows)
        before, rest = PAGE.read_text().split(start := f"<!-- {name} -->\n")
        PAGE.write_text(f"{before}{start}\n{table}\n{rest[rest.index('<!-- end -->') :]}")


if __name__ == "__main__":
    main()
