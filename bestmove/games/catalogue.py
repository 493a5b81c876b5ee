"""Finds the games of installed packages, and of the files in the folder that BESTMOVE_BOARDS names.

It looks when it is first asked, and not on import, since a game's package imports bestmove. A
game is loaded and checked only once it is wanted, because that takes a second or so.
"""

import hashlib
import os
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NamedTuple

from bestmove.errors import InvalidGame
from bestmove.games.checks import check_game
from bestmove.games.game import AnyGame
from bestmove.games.openspiel.loading import KEY as OPENSPIEL
from bestmove.games.openspiel.loading import read_openspiel_file
from bestmove.games.reading.game_files import GameFile
from bestmove.games.solitaire.board_files import read_board_file
from bestmove.games.solitaire.rules import Solitaire

GROUP, BOARDS_SETTING = "bestmove.games", "BESTMOVE_BOARDS"
TRIAL_GAMES = 3  # played as a package's game is loaded


class Fault(NamedTuple):
    summary: str  # safe to show to any client
    cause: str = ""  # for the operator alone: another package's exception may hold anything


class Offer:
    """A game that has been found, under the ids that it claims."""

    def __init__(
        self, ids: Sequence[str], source: str, load: Callable[[], AnyGame | Fault], code: str = ""
    ) -> None:
        self.ids, self.source, self._load = ids, source, load
        self.code = code  # a digest of its package's files
        self.fault: Fault | None = None  # once loading it has failed

    @cached_property
    def game(self) -> AnyGame | None:
        if isinstance(loaded := self._load(), Fault):
            self.fault = loaded
            return None
        return loaded


class Catalogue:
    def __init__(self) -> None:
        self.code: dict[str, str] = {}  # the digest of each loaded game's package, by game id
        self.faults_so_far: list[Fault] = []  # why the games that were tried could not be loaded
        self._entries = sorted(entry_points(group=GROUP), key=lambda entry: entry.name)
        self._built_in = self._offers(_from_packages(filter(_is_ours, self._entries)))
        self._served: dict[str, AnyGame] = {}  # by each id and other id, as `fold` spells them
        for name, offers in self._built_in.items():
            self._serve(name, offers)
        self.built_in = tuple(dict.fromkeys(self._served.values()))

    def find(self, game_id: str) -> AnyGame | None:
        if (name := fold(game_id)) not in self._served and name in self._others:
            self._serve(name, self._others[name])
        return self._served.get(name)

    @cached_property
    def games(self) -> tuple[AnyGame, ...]:
        for name, offers in self._others.items():
            self._serve(name, self._built_in.get(name, []) + offers)
        return tuple(dict.fromkeys(filter(None, map(self.find, [*self._built_in, *self._others]))))

    @property
    def faults(self) -> list[Fault]:
        _ = self.games
        return self.faults_so_far

    @cached_property
    def _others(self) -> dict[str, list[Offer]]:
        packages = _from_packages(entry for entry in self._entries if not _is_ours(entry))
        return self._offers([*packages, *_from_folder(boards_folder())])

    def _offers(self, found: Iterable[Offer | Fault]) -> dict[str, list[Offer]]:
        claims = defaultdict(list)
        for each in found:
            if isinstance(each, Fault):
                self._note(each)
            else:
                for name in dict.fromkeys(map(fold, each.ids)):
                    claims[name].append(each)
        return dict(claims)

    def _serve(self, name: str, offers: list[Offer]) -> None:
        """Load the games that claim an id, and serve the only one, or the built-in one."""
        sound = {offer.game: offer for offer in offers if offer.game}
        for offer in offers:
            if offer.fault:
                self._note(offer.fault)
        for game, offer in sound.items():
            if game.built_in or len(sound) == 1:
                self._served[name], self.code[game.id] = game, offer.code
        if len(sound) > 1:
            sources = " and ".join(offer.source for offer in sound.values())
            served = "Only the built-in one is" if name in self._served else "None of them is"
            clash = f"The id {[*sound][1].id!r} is taken more than once: by {sources}."
            self._note(Fault(f"{clash} {served} served."))

    def _note(self, fault: Fault) -> None:
        if fault not in self.faults_so_far:
            self.faults_so_far.append(fault)


def fold(game_id: str) -> str:
    return re.sub(r"[-_\s]", "", game_id).lower()


def boards_folder() -> Path | None:
    folder = os.environ.get(BOARDS_SETTING, "").strip()
    return Path(folder).expanduser().absolute() if folder else None


@cache
def installed() -> Catalogue:
    return Catalogue()


def _from_packages(entries: Iterable[EntryPoint]) -> Iterator[Offer | Fault]:
    """Import each entry point, which names a game, its class, or a list of either."""
    for entry in entries:
        source = f"the plug-in {entry.name} = {entry.value}"
        source += f" (from {entry.dist.name})" if entry.dist else ""
        try:
            imported, loaded = set(sys.modules), entry.load()
            named = loaded if isinstance(loaded, list | tuple) else [loaded]
            games = [each() if isinstance(each, type) else each for each in named]
            code = "" if _is_ours(entry) else _digest_code(entry, sys.modules.keys() - imported)
        except (Exception, SystemExit) as error:
            yield _fault(source, error)
            continue
        for game in games:
            ids = str(getattr(game, "id", entry.name)), *getattr(game, "other_ids", ())
            yield Offer(ids, source, partial(_checked, game, source), code)


def _checked(game: AnyGame, source: str) -> AnyGame | Fault:
    try:
        if not getattr(game, "built_in", False):
            _try_out(game)
    except (Exception, SystemExit) as error:
        return _fault(source, error)
    return game


def _try_out(game: AnyGame, games: int = TRIAL_GAMES) -> None:
    check_game(game, games=games)
    # Computing these plays more games. Do it here, so that a faulty game fails as it loads and not
    # later in the service.
    _ = game.fingerprint, game.small, game.length


def _fault(source: str, error: BaseException) -> Fault:
    if isinstance(error, InvalidGame):
        return Fault(f"Cannot load {source}. {error}")
    cause = "".join(traceback.format_exception(error))
    return Fault(f"Cannot load {source}: {type(error).__name__}.", cause)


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


def _from_folder(folder: Path | None) -> Iterator[Offer | Fault]:
    try:
        files = sorted(folder.iterdir()) if folder else []
    except OSError as error:
        yield Fault(f"The folder in {BOARDS_SETTING} cannot be read: {error.strerror}.", str(error))
        return
    for file in (x for x in files if x.suffix.lower() == ".toml" and not x.name.startswith(".")):
        yield Offer([file.stem], f"the file {file.name}", partial(_from_file, file))


def _from_file(path: Path) -> AnyGame | Fault:
    try:
        if OPENSPIEL not in (file := GameFile(path)).table:
            return Solitaire(read_board_file(file))
        _try_out(game := read_openspiel_file(file), games=1)
    except Exception as error:  # it may quote the file, so only an operator sees it
        cause = str(error) if isinstance(error, InvalidGame) else traceback.format_exc()
        return Fault(f"{path.name} cannot be loaded as a game.", cause)
    return game
