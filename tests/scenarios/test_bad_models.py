from concurrent.futures import ThreadPoolExecutor

import numpy as np
from onnx import TensorProto, helper

from tests.onnx_models import build, greedy, linear, linear_proto, perfect, untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually

ONES = np.ones(18)


def external():
    proto = linear_proto(ONES)
    weights = proto.graph.initializer[0]
    weights.ClearField("raw_data")
    weights.data_location = TensorProto.EXTERNAL
    weights.external_data.add(key="location", value="weights.bin")
    return proto.SerializeToString()


def custom():
    nodes = [helper.make_node("Guess", ["x"], ["y"], domain="my.ops")]
    return build(nodes, {}, input_shape=["N", 18], opsets={"": 18, "my.ops": 1}).SerializeToString()


def test_each_kind_of_bad_model_is_told_its_cause_stores_nothing_and_harms_no_play(
    registry, deploy, load
):
    models = [
        (b"PK\x03\x04 a torch checkpoint", "another format"),
        (perfect(2)[:-500], "cut off"),
        (untrained(SOLITAIRE), "another game"),
        (linear(ONES, batch=5000), "batch size is fixed"),
        (linear(ONES, np.nan), "is NaN"),
        (linear(ONES, np.inf), "is infinite"),
        (external(), "external data"),
        (custom(), "custom domain"),
        (linear(ONES, opsets={"": 99}), "opset"),
        (greedy(GAME), "more than 1024 MiB"),
    ]
    before = registry.listing(GAME), registry.history(GAME)
    with deploy(workers=2) as service, load(service, pause=0.2), ThreadPoolExecutor(2) as pool:
        eventually(lambda: len(service.workers()) == 2)
        workers = service.workers()
        replies = pool.map(lambda each: service.post("/models/tictactoe", content=each[0]), models)
        for (_, cause), reply in zip(models, replies, strict=True):
            assert (reply.status_code, reply.json()["code"]) == (422, "invalid_model")
            assert cause in reply.json()["detail"]
        assert service.workers() == workers
    assert (registry.listing(GAME), registry.history(GAME)) == before
