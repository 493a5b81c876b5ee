import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from bestmove import best_move
from bestmove.network import Network
from bestmove_registry import schema
from bestmove_registry.database import Database
from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.store import Registry
from bestmove_registry.tables import metadata
from tests.databases import sql
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import ROOT

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("versions", sa.Column("note", sa.Text))
    {then}
"""


@pytest.fixture
def next_release(registry_file, tmp_path, monkeypatch):
    """Opens the registry as a later release would, with one more migration."""

    def upgrade(then="pass"):
        migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        script = NEXT_MIGRATION.format(head=schema.HEAD, then=then)
        (migrations / "versions/9999_next.py").write_text(script)
        with monkeypatch.context() as patch:
            patch.setattr(schema, "MIGRATIONS", migrations)
            patch.setattr(schema, "HEAD", "9999")
            schema.upgrade(Database(registry_file))

    return upgrade


def test_the_migrations_build_the_schema_that_the_code_uses(registry, registry_file):
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_heads() == [schema.HEAD]
    with Database(registry_file).transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_registry_that_a_release_wrote_opens_whole(registry_file, release):
    with closing(sqlite3.connect(registry_file)) as connection:
        connection.executescript((ROOT / f"tests/data/registries/{release}.sql").read_text("utf-8"))
    registry = Registry(registry_file)
    record, model = registry.fetch(GAME, "active")
    assert (record.version, record.card) == (2, {"name": "naïve", "seed": 3})
    assert best_move(Network(GAME, model), GAME.opening).action == 7
    assert registry.fetch(GAME, 1)[0].name == "small"
    assert sql(registry_file, "SELECT reason FROM events WHERE actor = 'ops'") == [("opens on b3",)]


def test_this_release_still_starts_and_writes_after_a_newer_one_migrates(
    registry, registry_file, next_release
):
    next_release()
    record, _ = Registry(registry_file).push(GAME, untrained(GAME), {}, actor="ci")
    assert record.version == 2
    assert sql(registry_file, "SELECT * FROM alembic_version") == [("9999",)]


def test_a_release_that_is_too_old_refuses_and_says_which_is_needed(
    registry, registry_file, next_release
):
    next_release(then="op.execute(\"UPDATE about SET oldest_release = '0.10.0'\")")
    with pytest.raises(RegistryUnavailable, match=r"needs bestmove 0\.10\.0 or later"):
        Registry(registry_file)
    with pytest.raises(RegistryUnavailable, match="Upgrade bestmove"):
        registry.activate(GAME, 1, actor="ops")


def test_a_migration_that_fails_changes_nothing(registry, registry_file, next_release):
    before = registry_file.read_bytes()
    with pytest.raises(ZeroDivisionError):
        next_release(then="1 / 0")
    assert registry_file.read_bytes() == before


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: sql(path, "CREATE TABLE recipes (name)"), "something other than"),
        (lambda path: path.write_text("my notes, " * 100), "not a database"),
    ],
)
def test_someone_elses_file_is_left_alone(registry_file, make, cause):
    make(registry_file)
    before = registry_file.read_bytes()
    with pytest.raises(RegistryUnavailable, match=cause):
        Registry(registry_file)
    assert registry_file.read_bytes() == before
