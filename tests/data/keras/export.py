"""Made the files beside it, with Keras 3 on torch: `KERAS_BACKEND=torch python export.py`.

Keras is too slow to install and import for each run of the tests. Each NAME.onnx is a random
network as Keras exports it, and `outputs.json` has Keras's own values for `STATES`.
"""

import json
from pathlib import Path

import keras
from keras import layers

import bestmove

GAME = bestmove.find_game("tic-tac-toe")
STATES = [".........", "x........", "xo.......", "xo..x....", ".xo.ox..x"]
ROWS = GAME.encode([GAME.read(state) for state in STATES])
BOARDS = ROWS.reshape(-1, 2, 3, 3).transpose(0, 2, 3, 1)


def dense():
    stack = [layers.Dense(8, activation="relu"), layers.Dense(1, activation="tanh")]
    return keras.Sequential([keras.Input((18,)), *stack])


def two_heads():
    board = keras.Input((3, 3, 2))
    body = layers.Flatten()(layers.Conv2D(4, 2, activation="relu")(board))
    policy = layers.Dense(9, activation="softmax")(body)
    return keras.Model(board, [policy, layers.Dense(1, activation="tanh")(body)])


if __name__ == "__main__":
    keras.utils.set_random_seed(0)
    outputs = {}
    for make, inputs in ((dense, ROWS), (two_heads, BOARDS)):
        model = make()
        values = model.predict(inputs, verbose=0)
        values = values[-1] if isinstance(values, list) else values
        outputs[make.__name__] = dict(zip(STATES, values[:, 0].tolist(), strict=True))
        model.export(Path(__file__).with_name(f"{make.__name__}.onnx"), format="onnx")
    Path(__file__).with_name("outputs.json").write_text(json.dumps(outputs, indent=2) + "\n")
