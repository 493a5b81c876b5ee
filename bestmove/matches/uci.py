"""Talks to a UCI engine: an opponent in matches, a source of labels in training. Never served."""

import math
import re
import shutil
import subprocess
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import NamedTuple

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import Game
from bestmove.games.interface.rules import S
from bestmove.matches.play import PlayedMove, Player

DEBIAN_GAMES = "/usr/games"  # where Debian keeps Stockfish, off most people's PATH
GREETING_SECONDS = 10
INFO = re.compile(r" multipv (\d+) score (cp|mate) (-?\d+) nodes .* pv (.+)")
LOGIT_PER_CENTIPAWN = 0.00368208  # Lichess's curve from Stockfish's score to a winning chance
MATE = 10_000  # centipawns, less one for each move that it takes


class Line(NamedTuple):
    centipawns: int  # for the side to move
    moves: list[str]


def find_engine(name: str) -> str | None:
    """The program with this path or name."""
    return shutil.which(name) or shutil.which(name, path=DEBIAN_GAMES)


class Engine:
    """A UCI engine's process, which is killed once nothing refers to this object."""

    def __init__(self, program: str, options: Mapping[str, str]) -> None:
        if not (path := find_engine(program)):
            raise InvalidRequest(
                f"There is no program {quote(program)}. On Debian, `apt install stockfish` gives "
                "an engine. One from elsewhere must be on PATH."
            )
        self.name, pipe = Path(path).name, subprocess.PIPE
        # A process session of its own shields it from Ctrl-C, so that training can finish its
        # round.
        self._process = subprocess.Popen(
            [path], stdin=pipe, stdout=pipe, text=True, errors="replace", start_new_session=True
        )
        weakref.finalize(self, _end, self._process)
        self._set(options, self._greet())

    def new_game(self) -> None:
        """Start a new game, which clears what the engine remembers of earlier searches."""
        self._ask("ucinewgame\nisready", "readyok")

    def analyse(self, questions: Sequence[tuple[str, str]]) -> list[list[Line]]:
        """The lines, best first, for each FEN and its limit. All are sent before any is read."""
        self._tell("\n".join(f"position fen {fen}\ngo {limit}" for fen, limit in questions))
        return [read_lines(self._read("bestmove")) for _ in questions]

    def think(self, start: str, moves: Sequence[str], limit: str) -> tuple[str, list[str]]:
        """Search after `moves` from the FEN `start`. Returns the best move and the other output."""
        position = f"position fen {start}"
        if moves:
            position += f" moves {' '.join(moves)}"
        *said, last = self._ask(f"{position}\ngo {limit}", "bestmove")
        return [*last.split(), ""][1], said

    def _greet(self) -> dict[str, list[str]]:
        """Do the UCI handshake, and return each option's description by its lower-case name."""
        patience = Timer(GREETING_SECONDS, self._process.kill)
        patience.start()
        try:
            said = self._ask("uci", "uciok")
        finally:
            patience.cancel()
        self.name = next(_after("id name ", said), self.name)
        described = (line.partition(" type ") for line in _after("option name ", said))
        return {name.lower(): words.split() for name, _, words in described}

    def _set(self, options: Mapping[str, str], known: dict[str, list[str]]) -> None:
        """Check and set the options. An engine ignores a wrong one, and plays at full strength."""
        if "uci_elo" in map(str.lower, options):  # UCI_Elo has no effect without UCI_LimitStrength
            options = {"UCI_LimitStrength": "true", **options}
        for name, value in options.items():
            if not (words := known.get(name.lower())):
                raise InvalidRequest(
                    f"{self.name} has no option {quote(name)}. It has {', '.join(known)}."
                )
            if wanted := _unless_fit(value, words):
                raise InvalidRequest(f"{name} in {self.name} is {wanted}, not {quote(value)}.")
            setting = f"{name} value {value}" if value else name
            self._ask(f"setoption name {setting}\nisready", "readyok")

    def _ask(self, command: str, last_word: str) -> list[str]:
        self._tell(command)
        return self._read(last_word)

    def _tell(self, command: str) -> None:
        with suppress(BrokenPipeError):  # the next read finds that the engine has gone
            print(command, file=self._process.stdin, flush=True)

    def _read(self, last_word: str) -> list[str]:
        """Read the engine's output up to the line that starts with `last_word`."""
        assert self._process.stdout
        lines = []
        for line in self._process.stdout:
            lines.append(line.strip())
            if line.startswith(last_word):
                return lines
        raise InvalidRequest(f"{self.name} did not answer with `{last_word}`. Is it a UCI engine?")


def read_lines(said: list[str]) -> list[Line]:
    """The deepest principal variations in an engine's `info` output, best first."""
    latest = {found[0]: found for found in INFO.findall("\n".join(said))}
    lines = []
    for _, unit, number, moves in latest.values():
        score = int(number)
        if unit == "mate":
            score = (MATE if score > 0 else -MATE) - score
        lines.append(Line(score, moves.split()))
    return lines


def centipawns(value: float) -> int:
    """Convert a value from -1 to 1 to the score that an engine would report."""
    return round(2 * math.atanh(min(max(value, -0.9999), 0.9999)) / LOGIT_PER_CENTIPAWN)


def thinking(game: Game[S, str], engine: Engine, milliseconds: int) -> Player[S, str]:
    """A player that asks the engine. Unlike the others, it is not deterministic."""
    plies = 0  # the length of the game when the engine last moved

    def choose(state: S, history: Sequence[str], seed: int) -> PlayedMove[str]:
        nonlocal plies
        if len(history) <= plies:
            engine.new_game()
        plies = len(history)
        action, _ = engine.think(game.write(game.opening), history, f"movetime {milliseconds}")
        if action not in game.actions(state):
            raise InvalidRequest(f"{engine.name} played {quote(action)} in {game.write(state)}.")
        return PlayedMove(action)

    return choose


def _after(prefix: str, lines: list[str]) -> Iterator[str]:
    return (line.removeprefix(prefix) for line in lines if line.startswith(prefix))


def _unless_fit(value: str, words: list[str]) -> str | None:
    """None if `value` suits the option described by `words`; otherwise what the option takes."""
    match words:
        case ["spin", *_, "min", least, "max", most]:
            whole = value.removeprefix("-").isdecimal() and value.isascii() and len(value) < 12
            fits = whole and int(least) <= int(value) <= int(most)
            return None if fits else f"a whole number from {least} to {most}"
        case ["check", *_]:
            return None if value in ("true", "false") else "true or false"
        case ["combo", *_]:
            _, *choices = " ".join(words).split(" var ")
            return None if value.lower() in map(str.lower, choices) else " or ".join(choices)
        case ["button", *_] if value:
            return "a button, with no value"
    return None if value.isprintable() else "one line of text"


def _end(process: "subprocess.Popen[str]") -> None:
    process.kill()
    process.communicate()
