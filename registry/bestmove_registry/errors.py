"""The registry's own failures."""

from bestmove.errors import BestmoveError


class RegistryUnavailable(BestmoveError):
    code = "registry_unavailable"
