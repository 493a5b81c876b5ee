"""The `Game` for chess. Move generation is in `board.pyx` and `moves.pxi`."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import numpy as np

from bestmove.errors import IllegalAction, InvalidState, quote
from bestmove.games.chess import fen, san
from bestmove.games.chess.board import NAMES, ChessPosition, squares
from bestmove.games.compiled import CompiledGame
from bestmove.games.game import UciGame
from bestmove.games.interface.looks import Cell, Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.settings import Budget, Exam, Tuning
from bestmove.games.reading.boards import unpack
from bestmove.games.reading.marks import check_marks
from bestmove.games.reading.turns import check_turn
from bestmove.games.state import State

PROMOTIONS = {"queen": "q", "rook": "r", "bishop": "b", "knight": "n"}


class Chess(CompiledGame, UciGame[State]):
    id = "chess"
    title = "Chess"
    folder = Path(__file__).parent
    players = ("white", "black")
    cells = tuple(Cell(name, *divmod(at, 8)) for at, name in enumerate(NAMES))
    glyphs = {None: ".", **{piece: piece for piece in "PNBRQKpnbrqk"}}  # noqa: RUF012
    opening = fen.read_fen(fen.OPENING)
    features = 768
    material = tuple(np.repeat([1, 3, 3, 5, 9, 0, -1, -3, -3, -5, -9, 0], 64).tolist())
    piece_kinds = 6
    length = 40
    budget = Budget(default=100_000, max=5_000_000, match_share=0.01)
    tuning = Tuning(
        lines=1,
        reductions=True,
        extensions=True,
        futility_margin=0.15,
        steepness=0.45,
        level_noise=2,
    )
    exam = Exam(folder / "exam.csv", tolerance=None, floor=0.55)

    resigns = True
    variant_tag = rf"{CompiledGame.variant_tag}|orthodox|(standard )?chess"
    game_type_tag = r"0\b.*"

    def searchable(self, state: State) -> ChessPosition:
        return ChessPosition(state, self.claims)

    def sound_actions(self, state: State) -> tuple[list[str], list[str]]:
        return self.searchable(state).sound_actions()

    def quiet_ends(self, state: State, lines: list[list[str]]) -> list[bytes | None]:
        return list(map(self.searchable(state).quiet_end, lines))

    def random_endgame(self, rng: "np.random.Generator") -> State:
        stronger = rng.choice(list("QRRRBNPPP"), rng.choice([1, 1, 2, 3]))
        weaker = rng.choice(list("rbnppp"), rng.choice([0, 0, 0, 1, 2]))
        board = list("".join(["Kk", *stronger, *weaker]).ljust(len(self.cells), "."))
        while True:
            rng.shuffle(board)
            with suppress(InvalidState):
                return fen.read_fen(f"{fen.write_placement(''.join(board))} w - -")

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> State:
        check_marks(self, marks)
        if not isinstance(sent := unpack(sent), str):
            raise InvalidState(
                f"A chess state is a FEN, such as {fen.OPENING!r}, not {quote(sent)}. An array "
                "does not say who may castle or take en passant, or which end is White's."
            )
        state = fen.read_fen(sent, player)
        check_turn(self.players[state.turn], player)
        return state

    def write(self, state: State) -> str:
        return fen.write_fen(state)

    def board(self, state: State) -> list[Mark]:
        return [None if piece == "." else piece for piece in squares(state)]

    def name(self, state: State, action: str) -> str:
        return san.write_move(state, action)

    def path(self, state: State, action: str) -> dict[str, int | list[int]]:
        before, after = squares(state), squares(self.apply(state, action))
        enemy = str.isupper if state.turn else str.islower
        captured = [at for at in range(64) if before[at] != after[at] and enemy(before[at])]
        return {"from": fen.INDEX[action[:2]], "to": fen.INDEX[action[2:4]], "captured": captured}

    def meanings(self, state: State, typed: str) -> list[str]:
        if typed in (legal := self.actions(state)):
            return [typed]
        if (found := san.read_move(state, typed, legal)) is None:
            raise IllegalAction(
                f"{quote(typed)} is not written like a chess move. Use UCI, such as g1f3 or e7e8q, "
                "or SAN, such as Nf3 or e8=Q.",
                legal,
            )
        return found

    def between(
        self, state: State, source: int | None, targets: Collection[int], promotion: str
    ) -> list[str]:
        legal, letter = self.actions(state), promotion.strip().lower()
        if (letter := PROMOTIONS.get(letter, letter)) not in ("", *PROMOTIONS.values()):
            raise IllegalAction(f"A `promotion` is q, r, b or n, not {quote(promotion)}.", legal)
        if source is not None and len(targets) == 1:
            return self.meanings(state, NAMES[source] + NAMES[min(targets)] + letter)
        found = super().between(state, source, targets, promotion)
        return [move for move in found if not letter or move[4:] in ("", letter)]

    def highlights(self, state: State) -> dict[str, list[int]]:
        king = squares(state).index("Kk"[state.turn])
        return {"check": [king] if self.unsettled(state) else []}
