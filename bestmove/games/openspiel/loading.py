"""Loads the OpenSpiel game that a file names, or says why bestmove cannot play it."""

from importlib.util import find_spec
from typing import Any

from bestmove.errors import quote
from bestmove.games.game import AnyGame
from bestmove.games.reading.game_files import GameFile

KEY = "openspiel"
LONGEST_CAUSE = 300  # characters
MAX_INPUTS = 8192  # as many as the search's `MAX_WORDS` hold


def read_openspiel_file(file: GameFile) -> AnyGame:
    file.require_keys((KEY, "title"))
    if not find_spec("pyspiel"):
        how = 'In a clone of bestmove, run `pip install ".[openspiel]"`'
        raise file.blame(KEY, f"it needs the `openspiel` extra. {how}")
    import pyspiel

    from bestmove.games.openspiel.rules import SpielGame

    wanted = file.table[KEY].strip()
    if (name := wanted.partition("(")[0].strip()) not in pyspiel.registered_names():
        raise file.blame(KEY, f'OpenSpiel has no game {quote(name)}. Write it as in "tic_tac_toe"')
    try:
        spiel = pyspiel.load_game(wanted.replace(" ", ""))
    except (RuntimeError, ValueError, LookupError) as error:
        raise file.blame(KEY, f"OpenSpiel says: {str(error)[:LONGEST_CAUSE].rstrip('.')}") from None
    if causes := _obstacles(spiel):
        raise file.blame(KEY, f"{name} has {' and '.join(causes)}, so bestmove cannot play it")
    if spiel.new_initial_state().is_terminal():
        raise file.blame(KEY, "with these settings the game is over before its first move")
    if (inputs := spiel.observation_tensor_size()) > MAX_INPUTS:
        raise file.blame(KEY, f"it has {inputs:,} inputs, and {MAX_INPUTS:,} are the most")
    return SpielGame(file.id, file.title, spiel)


def _obstacles(spiel: Any) -> list[str]:
    kind = spiel.get_type()
    obstacles = {
        f"{spiel.num_players()} players, and not two": spiel.num_players() != 2,
        "chance": kind.chance_mode.name != "DETERMINISTIC",
        "simultaneous moves": kind.dynamics.name != "SEQUENTIAL",
        "hidden information": kind.information.name == "IMPERFECT_INFORMATION",
        "results that are not zero-sum": kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"),
    }
    found = [cause for cause, present in obstacles.items() if present]
    return found or ([] if kind.provides_observation_tensor else ["no observation for a network"])
