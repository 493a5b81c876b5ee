import pytest

from bestmove.errors import InvalidRequest
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.errors import Conflict, Unauthorized
from tests.databases import both_databases, sql
from tests.positions import TIC_TAC_TOE as GAME

pytestmark = both_databases


def test_a_token_is_known_by_its_hash_alone(registry, location):
    token = registry.tokens.create("ci", [Scope.PROMOTE, Scope.PUBLISH, Scope.PROMOTE])
    bearer = registry.tokens.identify(token)
    assert (bearer.name, bearer.scopes) == ("ci", ["publish", "promote"])
    assert token[-16:] not in str(sql(location, "SELECT * FROM tokens"))
    for wrong in (token[:-1], bearer.digest):
        with pytest.raises(Unauthorized, match="unknown"):
            registry.tokens.identify(wrong)


def test_a_name_is_free_again_once_its_token_is_revoked(registry):
    old = registry.tokens.create("ci", [Scope.PUBLISH])
    with pytest.raises(Conflict):
        registry.tokens.create("ci", [Scope.OPERATE])
    assert [registry.tokens.revoke("ci") for _ in range(2)] == ["ci", "ci"]
    new = registry.tokens.create("ci", [Scope.PUBLISH])
    assert registry.tokens.revoke(old) == "ci"  # by the token itself, which spares its namesake
    assert registry.tokens.identify(new).name == "ci"
    with pytest.raises(Unauthorized, match="revoked"):
        registry.tokens.identify(old)
    assert [bool(token.revoked_at) for token in registry.tokens.listing()] == [True, False]


def test_a_token_revoked_while_its_request_waits_writes_nothing(registry):
    token = registry.tokens.create("ops", [Scope.OPERATE])
    acting = registry.acting_for(registry.tokens.identify(token))
    registry.tokens.revoke("ops")
    with pytest.raises(Unauthorized):
        acting.switch(GAME, "canary", 1)


def test_a_mounted_secret_counts_only_while_no_token_has_ever_existed(registry):
    assert registry.tokens.bootstrap("the first")
    assert registry.tokens.identify("the first").scopes == ["operate"]
    registry.tokens.revoke("bootstrap")
    assert not registry.tokens.bootstrap("the first")
    assert not registry.tokens.bootstrap("another")


def test_a_name_that_could_pass_for_another_actor_is_refused(registry):
    for name in ("", "bootstrap", "root@host", "ci\n", "\x1b[2J", "x" * 65):
        with pytest.raises(InvalidRequest):
            registry.tokens.create(name, [Scope.PUBLISH])
    with pytest.raises(InvalidRequest, match="no such token"):
        registry.tokens.revoke("\0")
