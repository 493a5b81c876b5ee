"""The best next move in a game, from a value network and search.

>>> game = find_game("tic-tac-toe")
>>> state = game.read("xx.oo....")
>>> answer = best_move(load_network(game), state)
>>> answer.action, answer.proven
(2, 'win')
>>> game.outcome(game.step(state, answer.action))
'x'

The names in `__all__` are public, as docs/python.md describes them. Everything else is private.
"""

from bestmove.errors import BestmoveError, InvalidState
from bestmove.games import find_game
from bestmove.games.checks import check_game
from bestmove.games.interface.looks import Cell
from bestmove.games.two_player import TwoPlayerGame
from bestmove.loading import load_network
from bestmove.search import best_move

__all__ = [
    "BestmoveError",
    "Cell",
    "InvalidState",
    "TwoPlayerGame",
    "best_move",
    "check_game",
    "find_game",
    "load_network",
]
__version__ = "0.8.0"
