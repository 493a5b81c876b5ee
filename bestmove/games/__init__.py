"""The games that bestmove plays."""

import re

from bestmove.errors import UnknownGame, quote
from bestmove.games.checkers.rules import Checkers
from bestmove.games.chess.rules import Chess
from bestmove.games.interface import AnyGame
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.games.tic_tac_toe.rules import TicTacToe

_ENGLISH, *_OTHER_BOARDS = map(Solitaire, BOARDS)
# Clients may index the list, so a new game goes last.
GAMES: tuple[AnyGame, ...] = (_ENGLISH, TicTacToe(), *_OTHER_BOARDS, Checkers(), Chess())


def _fold(game_id: str) -> str:
    return re.sub(r"[-_\s]", "", game_id).lower()


_BY_ID = {_fold(game_id): game for game in GAMES for game_id in (game.id, *game.other_ids)}


def find_game(game_id: str) -> AnyGame:
    """The game with this id, whatever its case, hyphens, underscores and spaces.

    >>> find_game("TicTacToe").id
    'tic-tac-toe'
    """
    if game := _BY_ID.get(_fold(game_id)):
        return game
    known = ", ".join(game.id for game in GAMES)
    raise UnknownGame(f"There is no game {quote(game_id)}. Choose from {known}.")
