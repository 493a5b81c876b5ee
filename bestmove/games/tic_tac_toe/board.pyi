from bestmove.games.position import Position

class TicTacToePosition(Position):
    def __init__(self, state: tuple[int, int, str], has_line: bytes) -> None: ...
