import gzip
import shutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from bestmove_registry.backups import back_up
from bestmove_registry.db import find_database, schema
from bestmove_registry.db.tables import metadata
from bestmove_registry.errors import Conflict, RegistryUnavailable
from tests.databases import both_databases, open_registry, roll_back, sql
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import RELEASED, ROOT, environment

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("versions", sa.Column("note", sa.Text))
    {then}
"""


@pytest.fixture
def next_release(location, tmp_path, monkeypatch):
    """Opens the registry as a later release would, with one more migration."""

    def upgrade(then="pass"):
        migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        script = NEXT_MIGRATION.format(head=schema.HEAD, then=then)
        (migrations / "versions/9999_next.py").write_text(script)
        with monkeypatch.context() as patch:
            patch.setattr(schema, "MIGRATIONS", migrations)
            patch.setattr(schema, "HEAD", "9999")
            schema.upgrade(find_database(location))

    return upgrade


def test_the_migrations_bring_a_released_registry_to_the_schema_that_the_code_uses(location):
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_heads() == [schema.HEAD]
    location.write_bytes(gzip.decompress((RELEASED / "registry.sqlite.gz").read_bytes()))
    with open_registry(location).database.transaction() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "none"})
        assert compare_metadata(context, metadata) == []


@both_databases
def test_this_release_still_starts_and_writes_after_a_newer_one_migrates(
    registry, location, next_release
):
    next_release()
    record, _ = open_registry(location).push(GAME, untrained(GAME), {})
    assert record.version == 2
    assert sql(location, "SELECT * FROM alembic_version") == [("9999",)]


@both_databases
def test_a_release_that_is_too_old_refuses_and_says_which_is_needed(
    registry, location, next_release
):
    next_release(then="op.execute(\"UPDATE about SET oldest_release = '0.10.0'\")")
    with pytest.raises(RegistryUnavailable, match=r"needs bestmove 0\.10\.0 or later"):
        open_registry(location)
    with pytest.raises(RegistryUnavailable, match="Upgrade bestmove"):
        roll_back(registry)


@both_databases
def test_a_migration_that_fails_changes_nothing(registry, location, next_release):
    with pytest.raises(ZeroDivisionError):
        next_release(then="1 / 0")
    assert sql(location, "SELECT * FROM alembic_version") == [(schema.HEAD,)]
    with pytest.raises(RegistryUnavailable):
        sql(location, "SELECT note FROM versions")


@both_databases
def test_replicas_that_start_at_once_make_one_registry(location):
    command = [sys.executable, "-m", "bestmove_cli", "init"]
    env = environment(ROOT, BESTMOVE_REGISTRY=location)
    starts = [subprocess.Popen(command, env=env) for _ in range(4)]
    assert [start.wait() for start in starts] == [0] * 4
    assert [event["event"] for event in open_registry(location).history(GAME)] == ["switch", "push"]


@both_databases
def test_an_older_release_backs_up_nothing_rather_than_part(registry, next_release, tmp_path):
    next_release()
    with pytest.raises(Conflict, match="Upgrade bestmove"):
        back_up(registry, tmp_path / "backup")
    assert not list(tmp_path.glob("*backup*"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: sql(path, "CREATE TABLE recipes (name)"), "something other than"),
        (lambda path: path.write_text("my notes, " * 100), "not a database"),
    ],
)
def test_someone_elses_file_is_left_alone(location, make, cause):
    location.touch()
    make(location)
    before = location.read_bytes()
    with pytest.raises(RegistryUnavailable, match=cause):
        open_registry(location)
    assert location.read_bytes() == before
