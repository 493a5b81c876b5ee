import sys

import pytest

from bestmove_registry.db import find_database
from bestmove_registry.errors import InvalidSetting, RegistryUnavailable, explain
from tests.databases import PASSWORD, open_registry, sql
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import free_port


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg", "postgresql+psycopg2"])
def test_a_url_as_any_host_gives_it_opens_and_is_named_without_its_password(postgres, scheme):
    url = postgres.new_database().replace("postgresql", scheme)
    registry = open_registry(f"{url}?sslmode=prefer&password={PASSWORD}")
    assert registry.record(GAME, "active").version == 1
    assert registry.database.name == f"postgresql://127.0.0.1/{url.rpartition('/')[2]}"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@127.0.0.1/bestmove",
        "postgresql://me:p@hunter2@127.0.0.1/bestmove",
        "postgresql://me:p@ss/hunter2@127.0.0.1/bestmove",
        "postgresql://me:hunter2",
        "://hunter2",
    ],
)
def test_a_wrong_url_is_refused_without_repeating_its_password(url):
    with pytest.raises(InvalidSetting, match="postgresql://user") as caught:
        find_database(url)
    assert PASSWORD not in explain(caught.value)


def test_without_its_driver_postgres_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InvalidSetting, match=r"\[postgres\]"):
        find_database("postgresql://127.0.0.1/bestmove")


def test_what_postgres_says_is_for_the_operator_alone(postgres):
    with pytest.raises(RegistryUnavailable) as caught:
        open_registry(postgres.url("missing"))
    assert "127.0.0.1" not in str(caught.value)
    assert '"missing" does not exist' in explain(caught.value)


def test_someone_elses_database_is_left_alone(postgres):
    sql(url := postgres.new_database(), "CREATE TABLE recipes (name text)")
    with pytest.raises(RegistryUnavailable, match="something other than"):
        open_registry(url)


def test_whatever_psql_takes_opens_with_several_hosts_too(postgres):
    name, ports = postgres.new_database().rpartition("/")[2], (free_port(), postgres.port)
    for address in (
        "postgresql://ops@127.0.0.1:{},127.0.0.1:{}/{}".format(*ports, name),
        "user=ops password='a @&=b' host=127.0.0.1,127.0.0.1 port={},{} dbname={}".format(
            *ports, name
        ),
    ):
        registry = open_registry(address)
        assert registry.record(GAME, "active").version == 1
        assert registry.database.name == f"postgresql://127.0.0.1,127.0.0.1/{name}"


@pytest.mark.parametrize(("before", "after"), [(None, 0o600), (0o644, 0o600), (0o664, 0o660)])
def test_a_sqlite_file_is_closed_to_other_users(registry, registry_file, before, after):
    if before:
        registry_file.chmod(before)
        open_registry(registry_file)
    assert registry_file.stat().st_mode & 0o777 == after
