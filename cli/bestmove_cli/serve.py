"""`bestmove serve`"""

import gc
import os
from dataclasses import replace

import click

from bestmove_cli.shared.extras import require_train_extra
from bestmove_service.settings import Settings


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--workers", default=2, type=click.IntRange(min=1), help="Processes; one a core.")
@click.option("--training", is_flag=True, help="Let a publish token train models from the page.")
def serve(host: str, port: int, workers: int, training: bool) -> None:
    """Answer frontends over HTTP, in the foreground."""
    if training:
        require_train_extra()
    gc.disable()  # for the imports; `Server` turns it on again
    from bestmove_service.server.gunicorn import Server

    settings = replace(Settings.read(os.environ), training=training)
    Server(settings, host=host, port=port, workers=workers).run()
