import os

from mlserver import MLModel
from mlserver.codecs import NumpyCodec
from mlserver.types import InferenceRequest, InferenceResponse, ResponseOutput
from network import load


class Value(MLModel):
    async def load(self) -> bool:
        self.evaluate = load(os.environ["MODEL"])
        return True

    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        values = self.evaluate(NumpyCodec.decode_input(payload.inputs[0]))
        output = ResponseOutput(name="value", shape=[len(values)], datatype="FP32", data=values)
        return InferenceResponse(model_name=self.name, outputs=[output])
