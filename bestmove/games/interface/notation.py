"""How a game's positions and moves are written, and read back."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

from bestmove.games.interface.looks import Looks, Mark
from bestmove.games.interface.rules import A, Rules, S
from bestmove.games.interface.text import bare_move

Marks: TypeAlias = Mapping[str, object]
"""What a client's own cells hold, such as `{"x": 1, "o": 0, "empty": -1}`."""


class Notation(Rules[S, A], Looks[S, A]):
    """Reads and writes positions and moves, using the legal actions and the cells' names."""

    mark_names: Mapping[str, Mark] = MappingProxyType({})  # the keys of a client's `marks`
    # What the `Variant` and `GameType` tags of its records may say, as regular expressions.
    variant_tag = game_type_tag = r"standard|normal|regular|classic(al)?|from ?position"
    record_tags: Mapping[str, str] = MappingProxyType({})  # tags to write in each record
    resigns = False  # whether a list of moves may end with a result before the game is over
    names_have_commas = False  # whether they may, and so cannot be sent in a list as text
    later_moves_settle = False  # whether a record's later moves decide an ambiguous short one

    @abstractmethod
    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> S:
        """The state that a client's string or array describes, or `InvalidState`."""

    @abstractmethod
    def write(self, state: S) -> str:
        """The canonical string, which `read` turns back into the same `position`."""

    def key(self, state: S) -> str:
        """A string that identifies a state, including the history that the draw rules need."""
        return self.write(state)

    @abstractmethod
    def name(self, state: S, action: A) -> str:
        """What people call a legal action."""

    def meanings(self, state: S, typed: str) -> list[A]:
        """The legal actions that some text could stand for: itself, or a name in either case."""
        actions = self.actions(state)
        for wanted in (typed.lower(), bare_move(typed).lower()):
            for action in actions:
                if wanted in (str(action), f"{action}.0", self.name(state, action).lower()):
                    return [action]  # no two share a spelling
        return []

    def legs(self, typed: str) -> list[str]:
        """Split a typed move into the text of each action, as for solitaire's multi-jump."""
        return [typed]

    def between(
        self, state: S, source: int | None, targets: Collection[int], promotion: str
    ) -> list[A]:
        """The legal actions that go to one of `targets`, from `source` if that is given."""
        paths = ((action, self.path(state, action)) for action in self.actions(state))
        return [
            action
            for action, path in paths
            if path.get("to") in targets and source in (None, path.get("from"))
        ]


AnyNotation: TypeAlias = Notation[Any, Any]
