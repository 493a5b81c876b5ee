"""Chess positions labelled with Stockfish's scores, from a stock on disk that runs share."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from queue import SimpleQueue
from typing import Any, ClassVar, Generic, Literal, cast
from urllib.parse import quote

import numpy as np
from platformdirs import user_cache_path

from bestmove.files import writing
from bestmove.games.game import UciGame
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import S
from bestmove.matches.uci import LOGIT_PER_CENTIPAWN, Engine
from bestmove_training.hyperparameters import (
    DEPTH,
    EXPLORATION,
    GAMES,
    Field,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import (
    DataSource,
    RoundReport,
    StoredRows,
    Student,
    TrainingData,
    game_figures,
)
from bestmove_training.two_player.engine_games import LINES, Scored, play_games
from bestmove_training.two_player.games import held_out_rows, own_cores

REVISION = 1  # of `engine_games.py`; a new one begins a new stock
FILE_GAMES = 64  # the most games in one file of the stock
MOST_ENGINES = 4  # reading an engine's output takes Python a quarter of the engine's time
# Stockfish scores every won position much the same, at 5 to 7 pawns. So as a lead grows through
# WINNING, a label also counts the material. Against a lone king, it counts how near that is to
# mate, and no more of the score than MOPPING's end: the rest is noise that would hide the way.
WINNING, MOPPING, HIGHEST = (400, 650), (150, 400), 1000  # centipawns
PAWN_BONUS = 0.16  # a logit, as are the next
EDGE_BONUS, NEARNESS_BONUS = 0.3, 0.15  # for each step from the centre, and nearer the other king
LONE = 3  # pawns: the most material that a king may have beside it
DEEPER = 1.2  # a full search by Stockfish finds so many times the lead that we do by its labels
FOCUS = 0.5  # the logit beyond which an error counts for less


@dataclass(frozen=True, kw_only=True)
class EngineLabels(NetworkSettings):
    weight_decay: ClassVar[float] = 0.03  # without it, a long run's weights grow until it stalls

    optimiser: Literal["muon", "adam"] = "adam"  # Muon overweights rare inputs
    games: int = tunable(GAMES, 512)
    stock: int = tunable(
        Field("integer", "The labelled games, kept on disk, that rounds draw from.", 1), 4096
    )
    depth: int = tunable(DEPTH, 1)
    exploration: float = tunable(EXPLORATION, 0.02)  # by the side that is ahead

    @property
    def logit_scale(self) -> float:
        return DEEPER

    def data_source(self, network: Student) -> DataSource:
        return EngineLabelled(cast(UciGame[Any], network.game), self)


class EngineLabelled(Generic[S]):
    """Draws each round's games from the stock. One that is not yet there is played and stored."""

    def __init__(self, game: UciGame[S], settings: EngineLabels) -> None:
        self.game, self.settings, self.held_out = game, settings, held_out_rows(game)
        self.cores, self.idle = min(own_cores(), MOST_ENGINES), SimpleQueue[Engine]()
        for _ in range(self.cores):
            self.idle.put(engine := Engine("stockfish", {"MultiPV": str(LINES), "Hash": "1"}))
        self.file_games = max(1, min(settings.games, FILE_GAMES))
        recipe = REVISION, engine.name, settings.depth, settings.exploration, self.file_games
        name = quote(" ".join(map(str, recipe)).replace(" ", "-"), safe="")
        self.folder = user_cache_path("bestmove") / "labels" / name

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        wanted = max(1, ceil(self.settings.games / self.file_games))
        files = max(wanted, ceil(self.settings.stock / self.file_games))
        with ThreadPoolExecutor(self.cores) as pool:
            parts = list(pool.map(self.fetch, rng.choice(files, wanted, replace=False).tolist()))
        scored = Scored(*map(np.concatenate, zip(*parts, strict=True)))
        rows = scored.rows.view(f"V{scored.rows.shape[1]}")[:, 0].tolist()
        allowed = np.array([row not in self.held_out for row in rows], bool)
        figures = game_figures(scored.lengths.tolist(), scored.outcomes.tolist())
        return TrainingData(
            StoredRows(self.game, scored.rows[allowed]),
            target_logits(self.game, scored)[allowed],
            RoundReport(figures, len(scored.lengths)),
            are_logits=True,
            focus=FOCUS,
        )

    def fetch(self, number: int) -> Scored:
        """One file of the stock. Its number is its seed, so every run would make it the same."""
        if (path := self.folder / f"{number}.npz").exists():
            with np.load(path) as stored:
                return Scored(**stored)
        engine, settings = self.idle.get(), self.settings
        try:
            scored = play_games(
                self.game, engine, self.file_games, settings.depth, settings.exploration, number
            )
        finally:
            self.idle.put(engine)
        self.folder.mkdir(parents=True, exist_ok=True)
        with writing(path, replace=True) as file:
            np.savez_compressed(file, **scored._asdict())
        return scored


def target_logits(game: UciGame[S], scored: Scored) -> Floats:
    """The log-odds that the mover wins: Lichess's for the score, and more for a won position."""
    side, lead = np.sign(scored.centipawns), np.abs(scored.centipawns)
    planes = scored.rows.view(">u8").reshape(len(lead), 2, game.piece_kinds)  # by side and kind
    winner, loser = np.where(side[:, None, None] < 0, planes[:, ::-1], planes).swapaxes(0, 1)
    worths = np.array(game.material[::64][: game.piece_kinds])
    more, less = np.bitwise_count(winner) @ worths, np.bitwise_count(loser) @ worths
    hunter, hunted = (np.array(divmod(np.log2(each[:, -1]), 8)) for each in (winner, loser))
    from_centre, apart = np.abs(hunted - 3.5).sum(axis=0), np.abs(hunted - hunter).sum(axis=0)
    material = PAWN_BONUS * (more - less).clip(0)
    cornered = EDGE_BONUS * from_centre + NEARNESS_BONUS * (14 - apart)

    def label(ramp: tuple[int, int], highest: int, bonus: Floats) -> Any:
        return LOGIT_PER_CENTIPAWN * lead.clip(max=highest) + np.interp(lead, ramp, (0, 1)) * bonus

    mopping = label(MOPPING, MOPPING[1], material + cornered)
    logits: Floats = side * np.where(less <= LONE, mopping, label(WINNING, HIGHEST, material))
    return logits.astype(np.float32)
