"""`bestmove uci` against other engines and the last release, at equal time."""

import math
import re
import shlex
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.page import Row
from benchmarks.results.matches import tally
from benchmarks.speed.contenders import BESTMOVE, RELEASE
from bestmove.matches.play import PlayedMove, play_game
from bestmove.matches.uci import LOGIT_PER_CENTIPAWN, MATE, Engine
from tests.positions import CHESS

MOVETIME = 100
SCORE = re.compile(r"score (cp|mate) (-?\d+)")


def against_others() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        ours, release = (_script(Path(folder), each) for each in (BESTMOVE, RELEASE))
        rivals = {RELEASE.name: (release, 200), "Ethereal 12": ("ethereal-chess", 100)}
        for name, (program, games) in rivals.items():
            yield {"against": name, **_match(ours, program, games)}


def levels_against_release() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        ours, release = (_script(Path(folder), each) for each in (BESTMOVE, RELEASE))
        for level in ("easy", "medium", "hard"):
            yield {"level": f"`{level}`", **_match(ours, release, 200, level)}


def _match(ours: str, theirs: str, games: int, level: str | None = None) -> Row:
    with ProcessPoolExecutor() as pool:
        return tally(list(pool.map(partial(_score, ours, theirs, level), range(games))))


def _script(folder: Path, contender) -> str:
    """A program that runs its `bestmove uci` with its own starter."""
    home, script = folder / f"{contender.name}-home", folder / contender.name
    command = shlex.join([f"BESTMOVE_HOME={home}", str(contender.install() / "bestmove"), "uci"])
    script.write_text(f"#!/bin/sh\nexec env {command}\n")
    script.chmod(0o755)
    return str(script)


def _score(ours: str, theirs: str, level: str | None, number: int) -> float:
    """A game at a weaker level is played to its end, since a lead is often thrown away."""
    engines = [_engine(each, level) for each in (ours, theirs)]
    for each in engines:
        each.new_game()
    players = [partial(_move, each) for each in engines]
    return play_game(CHESS, players, 0, number, adjudicate=not level).score


@cache
def _engine(program: str, level: str | None) -> Engine:
    return Engine(program, {"Level": level} if level else {})


def _move(engine: Engine, state, history, seed) -> PlayedMove[str]:
    action, said = engine.think(CHESS.write(CHESS.opening), history, f"movetime {MOVETIME}")
    if not (scores := SCORE.findall(" ".join(said))):
        return PlayedMove(action)
    unit, number = scores[-1]
    lead = int(number) * (MATE if unit == "mate" else 1)
    return PlayedMove(action, math.tanh(LOGIT_PER_CENTIPAWN * lead / 2))
