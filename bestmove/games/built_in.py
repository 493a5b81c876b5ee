"""The games that ship with bestmove. `pyproject.toml` registers them as any package would."""

from bestmove.games.checkers.rules import Checkers
from bestmove.games.chess.rules import Chess
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.games.tic_tac_toe.rules import TicTacToe

_ENGLISH, *_OTHER_BOARDS = map(Solitaire, BOARDS)
# Clients may index the list, so a new game goes last.
GAMES = (_ENGLISH, TicTacToe(), *_OTHER_BOARDS, Checkers(), Chess())
