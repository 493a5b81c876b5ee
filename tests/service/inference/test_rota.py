from dataclasses import dataclass, field
from threading import Event

from hypothesis import given
from hypothesis import strategies as st

from bestmove_service.inference.rota import Rota


@dataclass(eq=False)
class Claim:
    client: str
    called: Event = field(default_factory=Event)


def joined(rota, clients):
    claims = list(map(Claim, clients))
    for claim in claims:
        rota.join(claim)
    return claims


def serve(rota, claims):
    """The claims in the order in which they get a rota's one thing."""
    order = []
    while holder := next(filter(rota.holds, claims), None):
        order.append(holder)
        rota.leave(holder)
    return order


def test_turns_go_round_the_clients():
    rota = Rota(1, each=1)
    assert "".join(each.client for each in serve(rota, joined(rota, "aaaaabbc"))) == "aabcabaa"


def test_a_client_cannot_take_the_last_and_the_one_that_holds_least_is_next():
    rota = Rota(3, each=2)
    claims = joined(rota, "aaabc")
    assert [each.called.is_set() for each in claims] == [True, True, False, True, False]
    rota.leave(claims[0])
    assert (rota.holds(claims[2]), rota.holds(claims[4])) == (False, True)


@given(st.text("abcd", min_size=1))
def test_each_claim_is_served_once_and_in_the_place_that_it_was_told(clients):
    rota = Rota(1, each=1)
    first, *waiting = claims = joined(rota, clients)
    told = sorted(waiting, key=rota.ahead_of)
    assert serve(rota, claims) == [first, *told]
