"""The engine's side of the Universal Chess Interface: its commands and its options."""

import re
import secrets
from collections.abc import Iterable
from threading import Lock
from typing import Any

import click

import bestmove
from bestmove.errors import BestmoveError, InvalidRequest, quote
from bestmove.network.runtime import Network
from bestmove.search.levels import BEST, LEVELS, settle_level
from bestmove.search.two_player.alphabeta import SearchMemory
from bestmove_cli.shared.output import printable
from bestmove_cli.uci.limits import read_limits
from bestmove_cli.uci.thinking import Options, Thinking

SPINS = {  # default, least and most
    "Hash": (16, 1, 4096),
    "Threads": (1, 1, 1),
    "MultiPV": (1, 1, 256),
    "Move Overhead": (30, 0, 5000),
}
ENTRIES_PER_MEGABYTE = 2**16
COMMANDS = {"uci", "isready", "setoption", "ucinewgame", "position", "go", "stop", "ponderhit"}
OPTION = re.compile(r"name (.+?)(?: value (.*))?", re.I)


class Session:
    def __init__(self, network: Network[Any, str], name: str) -> None:
        self._network, self._name = network, name
        self._state: Any = network.game.opening  # None after a `position` that was refused
        self._spins = {name: default for name, (default, _, _) in SPINS.items()}
        self._level, self._seed = BEST, secrets.randbits(32)
        self._thinking: Thinking | None = None
        self._memory = _empty_memory(self._spins["Hash"])
        self._speaking = Lock()

    def run(self, lines: Iterable[str]) -> None:
        """Carry out each line's command, skipping unknown words as the protocol requires."""
        for words in map(str.split, lines):
            at = next((at for at, word in enumerate(words) if word in {*COMMANDS, "quit"}), None)
            if at is None:
                continue
            if words[at] == "quit":
                self._stop([])
                break
            try:
                getattr(self, f"_{words[at]}")(words[at + 1 :])
            except BestmoveError as error:
                self._say(f"info string {error}")
        self._finish()

    def _uci(self, words: list[str]) -> None:
        self._say(f"id name bestmove {bestmove.__version__} ({self._name})")
        self._say("id author the bestmove project")
        for name, (default, least, most) in SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        self._say(f"option name Level type combo default {BEST} var {' var '.join(LEVELS)}")
        self._say("option name Ponder type check default false")
        self._say("uciok")

    def _isready(self, words: list[str]) -> None:
        self._say("readyok")

    def _setoption(self, words: list[str]) -> None:
        found = OPTION.fullmatch(" ".join(words))
        name, value = (found[1].lower(), found[2] or "") if found else ("", "")
        if name == "level":
            self._level = settle_level(value)
        elif spin := next((each for each in SPINS if each.lower() == name), None):
            _, least, most = SPINS[spin]
            if not (re.fullmatch("[0-9]{1,9}", value) and least <= int(value) <= most):
                raise InvalidRequest(f"{spin} runs from {least} to {most}, not {quote(value)}.")
            if spin == "Hash":
                self._memory = _empty_memory(int(value))
            self._spins[spin] = int(value)
        elif name != "ponder":
            raise InvalidRequest(f"There is no option {quote(name)}.")

    def _ucinewgame(self, words: list[str]) -> None:
        self._state, self._seed = self._network.game.opening, secrets.randbits(32)
        self._memory = _empty_memory(self._spins["Hash"])

    def _position(self, words: list[str]) -> None:
        game, self._state = self._network.game.without_claims(), None
        start, _, moves = " ".join(words).partition(" moves")
        state = game.read(start)
        for move in moves.split():  # some programs play on even where no mate is possible
            legal = move in game.searchable(state).actions()
            state = game.apply(state, move) if legal else game.step(state, move)
        self._state = state

    def _go(self, words: list[str]) -> None:
        self._finish()
        if (state := self._state) is None:
            self._say("bestmove (none)")
            return
        white = self._network.game.write(state).split()[1] == "w"
        limits = read_limits(words, white, self._spins["Move Overhead"])
        # A weaker level starts afresh each move, or it would be stronger here than over HTTP.
        if self._level == BEST:
            options = Options(self._spins["MultiPV"], BEST, None, self._memory)
        else:
            options = Options(self._spins["MultiPV"], self._level, self._seed, None)
        self._thinking = Thinking(self._network, state, limits, options, self._say)

    def _stop(self, words: list[str]) -> None:
        if self._thinking:
            self._thinking.stop()

    def _ponderhit(self, words: list[str]) -> None:
        if self._thinking:
            self._thinking.start_clock()

    def _finish(self) -> None:
        if self._thinking:
            self._thinking.finish()

    def _say(self, line: str) -> None:
        with self._speaking:
            click.echo(printable(line))


def _empty_memory(megabytes: int) -> SearchMemory:
    try:
        return SearchMemory(megabytes * ENTRIES_PER_MEGABYTE)
    except MemoryError:
        raise InvalidRequest(f"There is no room for a Hash of {megabytes} MB.") from None
