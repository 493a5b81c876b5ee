import os

import bentoml
import numpy as np
from network import load


@bentoml.service(workers=2, metrics={"enabled": False}, logging={"access": {"enabled": False}})
class Value:
    def __init__(self) -> None:
        self.evaluate = load(os.environ["MODEL"])

    @bentoml.api
    async def predict(self, inputs: list[list[float]]) -> list[float]:
        return self.evaluate(np.array(inputs, np.float32))
