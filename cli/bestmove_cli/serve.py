"""`bestmove serve`"""

import gc
import os

import click

from bestmove_service.settings import Settings


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--workers", default=2, type=click.IntRange(min=1), help="Processes; one a core.")
def serve(host: str, port: int, workers: int) -> None:
    """Answer frontends over HTTP, in the foreground."""
    gc.disable()  # for the imports; `Server` turns it on again
    from bestmove_service.server import Server

    Server(Settings.read(os.environ), host=host, port=port, workers=workers).run()
