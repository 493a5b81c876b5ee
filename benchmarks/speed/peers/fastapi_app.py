import os

import numpy as np
from fastapi import FastAPI
from network import load
from pydantic import BaseModel

app = FastAPI()
evaluate = load(os.environ["MODEL"])


class Batch(BaseModel):
    inputs: list[list[float]]


@app.post("/predict")
async def predict(batch: Batch) -> list[float]:
    return evaluate(np.array(batch.inputs, np.float32))
