"""`bestmove models history`"""

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.output import (
    describe_time,
    print_json,
    print_table,
)
from bestmove_cli.shared.registries import chosen_registry
from bestmove_registry.interface import Registry
from bestmove_registry.records import PAGE, Event


@click.command()
@game_argument
@click.option("--limit", type=click.IntRange(min=1), help="Only so many of the newest events.")
@json_option
def history(game: AnyGame, limit: int | None, as_json: bool) -> None:
    """Show who pushed, edited, switched, rolled back or pruned what, when and why, newest first."""
    events = _events(chosen_registry(), game, limit)
    if as_json:
        print_json({"events": events})
        return
    print_table(
        ("when (UTC)", "who", "event", "alias", "from", "to", "reason"),
        (
            (
                describe_time(each["at"]),
                each["actor"],
                _describe(each),
                *(each["alias"], each["from"], each["to"], each["reason"]),
            )
            for each in events
        ),
    )


def _describe(event: Event) -> str:
    words = ["forced", event["event"]] if event["forced"] else [event["event"]]
    if event["percent"] is not None:
        words.append(f"{event['percent']:g}%")
    return " ".join(words)


def _events(registry: Registry, game: AnyGame, limit: int | None) -> list[Event]:
    page = registry.history(game)
    events = list(page)
    while len(page) == PAGE and (limit is None or len(events) < limit):
        page = registry.history(game, before=page[-1]["id"])
        events += page
    return events[:limit]
