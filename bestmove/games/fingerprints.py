"""Digests a game's behaviour, so that its fingerprint follows its rules and not its source text."""

import hashlib
from collections.abc import Iterator
from functools import cache
from random import Random

import numpy as np

from bestmove.games.interface.encoding import Encoding
from bestmove.games.interface.notation import Notation
from bestmove.games.interface.rules import A, Rules, S

SAMPLE_PLIES = 8000


def describe_play(game: Notation[S, A], encoding: Encoding[S]) -> Iterator[bytes]:
    """Yield a digest of seeded random play and, in a small game, one that covers every move."""
    seen, played = hashlib.sha256(), set[tuple[S, A]]()

    @cache
    def describe(state: S) -> bytes:
        facts = game.write(state), game.actions(state), game.outcome(state)
        row: bytes = encoding.encode([state]).astype(np.float16).tobytes()
        return repr(facts).encode() + row

    rng, state = Random(0), game.opening
    for _ in range(SAMPLE_PLIES):
        seen.update(describe(state))
        actions = game.actions(state)
        pick = int(rng.random() * len(actions))  # `choice` may differ between Pythons
        played.update((state, action) for action in actions[pick : pick + 1])
        state = game.apply(state, actions[pick]) if actions else game.opening
    yield seen.digest()

    if game.small:
        for state, action, after in _every_move(game):
            if (state, action) not in played:
                seen.update(describe(after))
        yield seen.digest()


def _every_move(game: Rules[S, A]) -> Iterator[tuple[S, A, S]]:
    waiting, known = [game.opening], {game.opening}
    while waiting:
        state = waiting.pop()
        for action in game.actions(state):
            yield state, action, (after := game.apply(state, action))
            if after not in known:
                known.add(after)
                waiting.append(after)
