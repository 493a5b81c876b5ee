import errno
import re
import subprocess
import sys
from pathlib import Path
from tempfile import gettempdir

import pytest

from bestmove import BestmoveError
from bestmove_registry import backups
from bestmove_registry.db import find_database
from tests.onnx_models import endless
from tests.positions import CHESS
from tests.processes import BIN, RELEASED, children, environment, eventually

STALLED_BACKUP = """
import time
from bestmove_cli.__main__ import run
from bestmove_registry import backups
backups._model = lambda *_: time.sleep(600)
run()
"""


def test_sigterm_during_a_backup_leaves_nothing(registry, tmp_path):
    command = [sys.executable, "-c", STALLED_BACKUP, "backup", tmp_path / "out/copy"]
    with subprocess.Popen(command, env=environment(tmp_path)) as backup:
        eventually(lambda: list(tmp_path.glob("out/.backup-*/*")))
        backup.terminate()
    assert list(tmp_path.glob("out/*")) == []


def test_an_exam_ends_when_its_parent_is_killed(tmp_path):
    def running(pid):
        return (stat := Path(f"/proc/{pid}/stat")).exists() and ") Z " not in stat.read_text()

    (model := tmp_path / "model.onnx").write_bytes(endless(CHESS))
    with subprocess.Popen([BIN / "bestmove", "evaluate", "chess", model]) as parent:
        [exam] = eventually(lambda: children(parent.pid))
        eventually(lambda: len(list(Path(f"/proc/{exam}/task").iterdir())) > 1)
        parent.kill()
    eventually(lambda: not running(exam))


def test_a_restore_that_runs_out_of_room_names_the_folder(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backups.shutil, "copyfileobj", full)
    with (
        (RELEASED / "registry.backup.gz").open("rb") as file,
        pytest.raises(BestmoveError, match=f"room in {gettempdir()}, which TMPDIR"),
    ):
        backups.restore(find_database(tmp_path / "new.sqlite"), file)


def test_a_server_deletes_its_folder_in_shared_memory_and_those_of_killed_servers(deploy):
    def folder_of(service):
        [worker] = service.workers()
        return Path(
            re.search(r"/dev/shm/\w+\.bestmove", Path(f"/proc/{worker}/maps").read_text())[0]
        )

    making = "from bestmove_service.server.folder import *; print(make_private_folder(), end='')"
    left = Path(subprocess.check_output([sys.executable, "-c", making], text=True))
    with deploy() as service:
        assert (left.exists(), (ours := folder_of(service)).stat().st_mode & 0o777) == (
            False,
            0o700,
        )
        subprocess.run([sys.executable, "-c", making], check=True, capture_output=True)
        assert ours.exists()
        service.process.terminate()
        service.process.wait()
        assert not ours.exists()
