"""`bestmove dataset`"""

from io import BytesIO
from pathlib import Path

import click
import numpy as np

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.files import named_or_default
from bestmove_cli.shared.output import print_result


@click.command()
@game_argument
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The file to write.  [default: GAME.npz]",
)
@click.option("--positions", default=200_000, type=click.IntRange(1, 10**7), help="At most.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**63 - 1), help="Picks the sample.")
@json_option
def dataset(game: AnyGame, out: Path | None, positions: int, seed: int, as_json: bool) -> None:
    """Write encoded positions and their values, to train on elsewhere.

    The file has two arrays, `positions` and `values`. Solving a large board takes half a minute.
    """
    from bestmove_training.datasets import labelled_positions

    output, packed = named_or_default(out, f"{game.id}.npz"), BytesIO()
    encoded, values = labelled_positions(game, positions, seed)
    np.savez_compressed(packed, positions=encoded, values=values)
    output.write(packed.getvalue())
    rows, features = encoded.shape
    print_result(
        as_json,
        {"dataset": str(output), "positions": rows, "features": features},
        f"Wrote {output}: `positions` is {rows:,} by {features}, and `values` has one for each.",
    )
