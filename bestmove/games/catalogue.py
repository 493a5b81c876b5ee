"""Finds the games of installed packages, and the boards in the folder that BESTMOVE_BOARDS names.

It looks when it is first asked, and not on import, since a game's package imports bestmove.
"""

import hashlib
import os
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NamedTuple

from bestmove.errors import InvalidGame
from bestmove.games.checks import check_game
from bestmove.games.game import AnyGame
from bestmove.games.solitaire.board_files import read_board_file
from bestmove.games.solitaire.rules import Solitaire

GROUP, BOARDS_SETTING = "bestmove.games", "BESTMOVE_BOARDS"
TRIAL_GAMES = 3  # played as a package's game is loaded


class Fault(NamedTuple):
    summary: str  # safe to show to any client
    cause: str = ""  # for the operator alone: another package's exception may hold anything


class Offer(NamedTuple):
    game: AnyGame
    source: str
    code: str = ""  # a digest of its package's files


class Catalogue(NamedTuple):
    games: tuple[AnyGame, ...]
    by_id: dict[str, AnyGame]  # by each id and other id, as `fold` spells them
    faults: tuple[Fault, ...]  # why any other games could not be loaded
    code: dict[str, str]  # the digest of each game's package, by game id


def fold(game_id: str) -> str:
    return re.sub(r"[-_\s]", "", game_id).lower()


def boards_folder() -> Path | None:
    folder = os.environ.get(BOARDS_SETTING, "").strip()
    return Path(folder).expanduser().absolute() if folder else None


@cache
def installed() -> Catalogue:
    found = [*_from_packages(), *_from_folder(boards_folder())]
    faults, claims = [each for each in found if isinstance(each, Fault)], defaultdict(list)
    for offer in (each for each in found if isinstance(each, Offer)):
        for name in {*map(fold, (offer.game.id, *offer.game.other_ids))}:
            claims[name].append(offer)
    by_id, code = {}, {}
    for name, (first, *rivals) in claims.items():
        if first.game.built_in or not rivals:
            by_id[name], code[first.game.id] = first.game, first.code
        if rivals:
            sources = " and ".join(each.source for each in (first, *rivals))
            served = "Only the built-in one is" if name in by_id else "None of them is"
            clash = f"The id {rivals[0].game.id!r} is taken more than once: by {sources}."
            faults.append(Fault(f"{clash} {served} served."))
    return Catalogue(tuple(dict.fromkeys(by_id.values())), by_id, tuple(faults), code)


def _from_packages() -> Iterator[Offer | Fault]:
    for entry in sorted(entry_points(group=GROUP), key=lambda x: (not _is_ours(x), x.name)):
        source = f"the plug-in {entry.name} = {entry.value}"
        source += f" (from {entry.dist.name})" if entry.dist else ""
        try:
            imported = set(sys.modules)
            games = list(_load(entry))
            code = "" if _is_ours(entry) else _digest_code(entry, sys.modules.keys() - imported)
            yield from (Offer(game, source, code) for game in games)
        except InvalidGame as error:
            yield Fault(f"Cannot load {source}. {error}")
        except (Exception, SystemExit) as error:
            yield Fault(f"Cannot load {source}: {type(error).__name__}.", traceback.format_exc())


def _is_ours(entry: EntryPoint) -> bool:
    return entry.module.startswith("bestmove.")


def _digest_code(entry: EntryPoint, imported: set[str]) -> str:
    """A digest of a plug-in package's version and files, and of the modules that it imported."""
    package = entry.module.partition(".")[0]
    modules = (sys.modules[name] for name in {package, *imported})
    files = {Path(file) for each in modules if (file := getattr(each, "__file__", None))}
    for folder in getattr(sys.modules[package], "__path__", ()):
        files.update(each for each in Path(folder).rglob("*") if each.suffix != ".pyc")
    digest = hashlib.sha256(entry.dist.version.encode() if entry.dist else b"")
    for file in sorted(filter(Path.is_file, files)):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _load(entry: EntryPoint) -> Iterator[AnyGame]:
    """Load the games of an entry point, which names a game, its class, or a list of either."""
    loaded = entry.load()
    for each in loaded if isinstance(loaded, list | tuple) else [loaded]:
        game = each() if isinstance(each, type) else each
        if not getattr(game, "built_in", False):
            check_game(game, games=TRIAL_GAMES)
            # Computing these plays more games. Do it here, so that a faulty game fails as it loads
            # and not later in the service.
            _ = game.fingerprint, game.small, game.length
        yield game


def _from_folder(folder: Path | None) -> Iterator[Offer | Fault]:
    try:
        files = sorted(folder.iterdir()) if folder else []
    except OSError as error:
        yield Fault(f"The folder in {BOARDS_SETTING} cannot be read: {error.strerror}.", str(error))
        return
    for file in (x for x in files if x.suffix.lower() == ".toml" and not x.name.startswith(".")):
        try:
            yield Offer(Solitaire(read_board_file(file)), f"the board {file.name}")
        except InvalidGame as error:  # the error may quote the file, so only the operator sees it
            yield Fault(f"{file.name} cannot be loaded as a board.", str(error))
