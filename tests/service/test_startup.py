import pytest

from bestmove_registry.errors import InvalidSetting
from bestmove_service.settings import Settings
from bestmove_service.startup import open_registry
from tests import databases


def test_a_revoked_first_token_does_not_open_the_registry_that_a_service_moves_to(
    registry, registry_file, tmp_path
):
    (secret := tmp_path / "secret").write_text("a" * 32)
    registry.tokens.bootstrap("a" * 32)
    registry.tokens.revoke("bootstrap")
    databases.open_registry(new := tmp_path / "new.sqlite")
    settings = Settings(new, default_registry=registry_file, bootstrap_token_file=secret)
    assert open_registry(settings).tokens.listing() == []


@pytest.mark.parametrize(
    "saved", [None, b"", b"short\n", b"a pass phrase with spaces", ("a" * 32).encode("utf-16")]
)
def test_a_first_token_that_could_not_work_stops_the_start(tmp_path, registry, location, saved):
    settings = Settings(location, bootstrap_token_file=tmp_path / "secret")
    if saved is not None:
        settings.bootstrap_token_file.write_bytes(saved)
    with pytest.raises(InvalidSetting, match="BESTMOVE_BOOTSTRAP_TOKEN_FILE"):
        open_registry(settings)
    registry.tokens.create("ops", ["operate"])
    assert len(open_registry(settings).tokens.listing()) == 1  # the file is no longer read
