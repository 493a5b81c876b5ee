"""What users stored with a release opens whole. Its files in tests/data are never edited."""

from tests.cli.conftest import bestmove  # noqa: F401
from tests.own_games.conftest import site  # noqa: F401
