"""The games that bestmove plays."""

from bestmove.errors import UnknownGame, quote
from bestmove.games.catalogue import fold, installed
from bestmove.games.game import AnyGame


def all_games() -> tuple[AnyGame, ...]:
    return installed().games


def built_in_games() -> tuple[AnyGame, ...]:
    """Unlike `all_games`, this loads no game of a user's."""
    return installed().built_in


def find_game(game_id: str, goal: str | None = None, claim_draws: bool = True) -> AnyGame:
    """The game with this id, whatever its case, hyphens, underscores and spaces.

    In solitaire, `goal` names the hole for the last peg, or is `any`. Without `claim_draws`,
    play goes on past a draw that a player would have to claim.

    >>> find_game("TicTacToe").id
    'tic-tac-toe'
    """
    catalogue = installed()
    if game := catalogue.find(game_id):
        game = game if goal is None else game.with_goal(goal)
        return game if claim_draws else game.without_claims()
    known = ", ".join(game.id for game in catalogue.games)
    faults = (each.summary for each in catalogue.faults if fold(game_id) in fold(each.summary))
    raise UnknownGame(
        " ".join([f"There is no game {quote(game_id)}. Choose from {known}.", *faults])
    )
