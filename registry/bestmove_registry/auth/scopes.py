"""What a token may do."""

from enum import StrEnum

from bestmove_registry.records import ACTIVE


class Scope(StrEnum):
    PUBLISH = "publish"
    PROMOTE = "promote"
    REPORT = "report"
    OPERATE = "operate"  # includes the others

    @classmethod
    def to_move(cls, alias: str) -> "Scope":
        return {"candidate": cls.PUBLISH, ACTIVE: cls.PROMOTE}.get(alias.lower(), cls.OPERATE)


READERS = Scope.PUBLISH, Scope.PROMOTE  # may read what is not public, such as the models' files
