"""Shares a few things, such as turns on the processor, fairly among the clients that wait."""

from collections import Counter, deque
from collections.abc import Hashable
from threading import Event
from time import monotonic
from typing import Protocol


class Claim(Hashable, Protocol):
    client: str
    called: Event  # set when it gets what it waits for


class Rota:
    """Lends `size` things, and at most `each` to one client. The caller provides the lock.

    The next goes to the client that holds the fewest, and among equals to the one that has waited
    longest for another. A client's own claims are served in order.
    """

    def __init__(self, size: int, each: int) -> None:
        self._size, self._each = size, each
        self._holders: dict[Claim, float] = {}  # since when
        self._lines: dict[str, deque[Claim]] = {}  # by client

    def holds(self, claim: Claim) -> bool:
        return claim in self._holders

    def awaits(self, claim: Claim) -> bool:
        return claim in self._lines.get(claim.client, ())

    def join(self, claim: Claim) -> None:
        """Go to the back of the client's line, giving back anything that the claim holds."""
        self._holders.pop(claim, None)
        self._lines.setdefault(claim.client, deque()).append(claim)
        self._deal()

    def leave(self, claim: Claim) -> None:
        self._holders.pop(claim, None)
        if self.awaits(claim):
            self._lines[claim.client].remove(claim)
            if not self._lines[claim.client]:
                del self._lines[claim.client]
        self._deal()

    def take_back(self, seconds: float) -> None:
        """Lend out again whatever has been held for longer than this."""
        limit = monotonic() - seconds
        self._holders = {claim: since for claim, since in self._holders.items() if since > limit}
        self._deal()

    def ahead_of(self, claim: Claim) -> int:
        """How many waiting claims come before this one, if no more arrive."""
        rounds = self._lines[claim.client].index(claim)
        clients = list(self._lines)
        own = clients.index(claim.client)
        return sum(
            min(len(self._lines[client]), rounds + 1 if at < own else rounds)
            for at, client in enumerate(clients)
        )

    def _deal(self) -> None:
        while self._lines and len(self._holders) < self._size:
            held = Counter(claim.client for claim in self._holders)
            client = min(self._lines, key=held.__getitem__)
            if held[client] >= self._each:
                return
            line = self._lines.pop(client)
            claim = line.popleft()
            if line:
                self._lines[client] = line
            self._holders[claim] = monotonic()
            claim.called.set()
