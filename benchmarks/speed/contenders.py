"""The servers in the race: how each is installed, started, asked and checked."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import numpy as np
import orjson

from benchmarks.speed.positions import GAME, NETWORK, following
from benchmarks.speed.wrk import Request
from tests.processes import (
    BIN,
    ROOT,
    Service,
    environment,
    eventually,
    family,
    free_port,
    listening,
)

PEERS = Path(__file__).with_name("peers")
MODEL = GAME.folder / "starter.onnx"
COMMON = ("uvicorn[standard]", "orjson", f"onnxruntime=={version('onnxruntime')}")
EVERYWHERE = {
    "PYTHONDONTWRITEBYTECODE": "",  # pip has compiled the peers, but not this checkout
    "ORT_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "BENTOML_DO_NOT_TRACK": "true",
    "UVICORN_ACCESS_LOG": "false",
}


@dataclass(frozen=True)
class Contender:
    name: str
    command: str  # {port} and {workers} are filled in; {port} is in the settings too
    ask: Callable[[int], Request]
    values: Callable[[Any], Any]  # takes a reply to the values of the next positions, in order
    packages: tuple[str, ...] = ()
    settings: dict[str, str] = field(default_factory=dict)
    prepare: str = ""  # a command that is run first, and not timed
    workers: int = 2

    def install(self) -> Path:
        """The folder of its programs, in an environment of its own."""
        if not self.packages:
            return BIN
        home = Path(sys.prefix, "peers", re.split("[= ]", self.packages[0])[0])
        wanted, record = [*self.packages, *COMMON], home / "installed.json"
        if not record.exists() or json.loads(record.read_text()) != wanted:
            subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
            subprocess.run([home / "bin/pip", "install", "--quiet", *wanted], check=True)
            record.write_text(json.dumps(wanted))
        return home / "bin"

    @contextmanager
    def running(self) -> Iterator[tuple[Service, float]]:
        """A new server, and the seconds from its command to its first answer."""
        programs, port = self.install(), free_port()
        with TemporaryDirectory() as home, Path(home, "log").open("w") as log:
            settings = {name: each.format(port=port) for name, each in self.settings.items()}
            env = environment(
                home, **EVERYWHERE, **settings, MODEL=MODEL, PYTHONPATH=PEERS, HOME=home
            )
            env["PATH"] = f"{programs}:{os.environ['PATH']}"
            options = {"env": env, "cwd": home, "stdout": log, "stderr": log}
            if self.prepare:
                subprocess.run(shlex.split(self.prepare), check=True, **options)
            service = Service(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
            command, started = (
                shlex.split(self.command.format(port=port, workers=self.workers)),
                monotonic(),
            )
            with listening(command, port, **options) as service.process, service:
                service.port = port
                eventually(lambda: self.ask(GAME.opening).send(service).is_success, 120)
                try:
                    yield service, monotonic() - started
                finally:
                    for pid in family(service.process.pid):  # BentoML's workers leave its group
                        with suppress(ProcessLookupError):
                            os.kill(pid, signal.SIGKILL)

    def check(self, service: Service, request: Request, state: int) -> None:
        """A position in which the game is over is not the network's to rate."""
        states = following(state)
        rated = [not GAME.outcome(each) for each in states]
        values = np.ravel(self.values(request.send(service).raise_for_status().json()))
        np.testing.assert_allclose(values[rated], NETWORK.evaluate(states)[rated], atol=1e-5)


def by_get(state: int, budget: int = 0) -> Request:
    return Request(f"/best-move?game={GAME.id}&state={GAME.write(state)}&budget={budget}")


def by_post(state: int) -> Request:
    fields = {"game": GAME.id, "state": GAME.write(state), "budget": 0}
    return Request("/best-move", orjson.dumps(fields))


def _encoded(state: int) -> Any:
    return GAME.encode(following(state)).astype(int)


def _rows_to(path: str) -> Callable[[int], Request]:
    return lambda state: Request(path, orjson.dumps({"inputs": _encoded(state).tolist()}))


def _tensor(state: int) -> Request:
    rows = _encoded(state)
    tensor = {"name": "x", "shape": rows.shape, "datatype": "FP32", "data": rows.ravel().tolist()}
    return Request("/v2/models/value/infer", orjson.dumps({"inputs": [tensor]}))


def _bestmove(name: str, log_level: str) -> Contender:
    return Contender(
        name,
        "bestmove serve --port {port} --workers {workers}",
        by_post,
        lambda reply: [e["value"] for e in sorted(reply["ranking"], key=lambda e: e["action"])],
        settings={"BESTMOVE_LOG_LEVEL": log_level},
        prepare="bestmove models list",  # makes the registry
    )


def _mlserver(name: str, workers: int) -> Contender:
    settings = {
        "HOST": "127.0.0.1",
        "HTTP_PORT": "{port}",
        "GRPC_PORT": "0",
        "METRICS_ENDPOINT": "",
        "DEBUG": "false",
        "GZIP_ENABLED": "false",
        "PARALLEL_WORKERS": str(workers),
        "MODEL_NAME": "value",
        "MODEL_IMPLEMENTATION": "mlserver_model.Value",
    }
    return Contender(
        name,
        "mlserver start .",
        _tensor,
        lambda reply: reply["outputs"][0]["data"],
        ("mlserver==1.7.*", "uvloop==0.21.0"),
        {f"MLSERVER_{name}": value for name, value in settings.items()},
        workers=workers or 1,
    )


BESTMOVE = _bestmove("bestmove", "warning")
LOGGING = _bestmove("bestmove, logging requests", "info")
# The last release, built from this clone's history.
RELEASE = replace(
    LOGGING, name="f2ad83e", packages=(f"bestmove @ git+file://localhost{ROOT}@f2ad83e",)
)
FASTAPI = Contender(
    "FastAPI",
    "uvicorn fastapi_app:app --port {port} --workers 2",
    _rows_to("/predict"),
    list,
    ("fastapi",),
)
SERVERS = [
    _mlserver("MLServer", workers=2),
    _mlserver("MLServer, in one process", workers=0),
    Contender(
        "BentoML",
        "bentoml serve bentoml_service:Value --host 127.0.0.1 --port {port} "
        f"--working-dir {shlex.quote(str(PEERS))}",
        _rows_to("/predict"),
        list,
        ("bentoml==1.4.*",),
    ),
    Contender(
        "MLflow",
        "mlflow models serve --model-uri model --env-manager local --port {port} --workers 2",
        _rows_to("/invocations"),
        lambda reply: [*reply["predictions"].values()],
        ("mlflow==3.*", "onnx"),
        prepare="python -m mlflow_model model",
    ),
]
