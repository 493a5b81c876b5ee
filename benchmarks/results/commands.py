"""Runs bestmove's commands, with a home folder of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def bestmove(home: str, *words: object) -> Any:
    command = [Path(sys.executable).with_name("bestmove"), *map(str, words), "--json"]
    ours = {name: text for name, text in os.environ.items() if not name.startswith("BESTMOVE_")}
    env = ours | {"BESTMOVE_HOME": home, "BESTMOVE_BOARDS": home}
    return json.loads(
        subprocess.run(command, check=False, cwd=home, env=env, capture_output=True).stdout
    )
