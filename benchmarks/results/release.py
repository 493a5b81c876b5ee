"""The release before the compiled search, in a process of its own, as a peer to measure against.

Run as a script, this file is that process: it imports whichever bestmove is on its path.
"""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from time import process_time
from typing import Any

import bestmove

RELEASE = "b744694"


def timed_answer(game_id: str, state: str, history: list[Any], **options: Any) -> dict[str, Any]:
    network = _starter(game_id)
    position = network.game.replay(network.game.read(state), history)
    started = process_time()
    answer = bestmove.best_move(network, position, **options)
    seconds = process_time() - started
    return {"line": answer.line, "proven": answer.proven, "nodes": answer.nodes, "seconds": seconds}


def released_answer(game_id: str, state: str, history: list[Any], **options: Any) -> dict[str, Any]:
    process = _process()
    print(json.dumps([game_id, state, history, options]), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


@cache
def _starter(game_id: str) -> Any:
    network = bestmove.load_network(game := bestmove.find_game(game_id))
    bestmove.best_move(network, game.opening, budget=100)  # fills the game's tables
    return network


@cache
def _process() -> "subprocess.Popen[str]":
    if not (home := Path(sys.prefix, "peers", RELEASE)).exists():
        source = f"git+{Path(__file__).parents[2].as_uri()}@{RELEASE}"
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", home]
        subprocess.run([*install, source, "cozy-chess-py"], check=True)
    pipe, env = subprocess.PIPE, os.environ | {"PYTHONPATH": str(home)}
    command = [sys.executable, "-P", __file__]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env)


if __name__ == "__main__":
    for asked in sys.stdin:
        *position, given = json.loads(asked)
        print(json.dumps(timed_answer(*position, **given)), flush=True)
