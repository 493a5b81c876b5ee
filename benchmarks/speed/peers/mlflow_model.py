"""Saves the model in MLflow's own ONNX flavour, into the folder that is named."""

import os
import sys

import mlflow.onnx
import numpy as np
import onnx
from mlflow.models import ModelSignature
from mlflow.types import Schema, TensorSpec

model = onnx.load(os.environ["MODEL"])
features = model.graph.input[0].type.tensor_type.shape.dim[1].dim_value
mlflow.onnx.save_model(
    model,
    sys.argv[1],
    signature=ModelSignature(Schema([TensorSpec(np.dtype(np.float32), (-1, features))])),
    onnx_session_options={"intra_op_num_threads": 1, "inter_op_num_threads": 1},
    onnx_execution_providers=["CPUExecutionProvider"],
    pip_requirements=[],
)
