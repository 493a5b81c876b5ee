"""Compiles the Cython modules, beside their sources. pip runs this whenever it builds bestmove.

`python hatch_build.py` does the same in a checkout. CC names the compiler and CFLAGS adds flags.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
MODULES = sorted((ROOT / "bestmove").rglob("*.pyx"))
SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
DIRECTIVES = "language_level=3,cdivision=True,binding=False,auto_pickle=False"
# With no fused multiplication, every processor gives the same answer.
FLAGS = ["-O3", "-shared", "-fPIC", "-fwrapv", "-ffp-contract=off", "-fno-math-errno"]
LINKING = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-lm"]
# For a machine with no compiler. Without the flag, zig builds for this processor alone.
ZIG = [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"]


def system_compiler() -> list[str] | None:
    for command in (os.environ.get("CC"), "cc", "gcc", "clang"):
        if command and shutil.which(shlex.split(command)[0]):
            return shlex.split(command)
    return None


def build() -> list[Path]:
    """The compiled modules. Only those that are older than a source of theirs are made again."""
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("bestmove needs Python's headers. On Debian, run `apt install python3-dev`.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_module, sorted(MODULES, key=size, reverse=True)))


def size(module: Path) -> int:
    return module.stat().st_size


def compile_module(module: Path) -> Path:
    shared = [each for kind in ("*.pxd", "*.h") for each in (ROOT / "bestmove").rglob(kind)]
    sources = [Path(__file__), module, *module.parent.glob("*.pxi"), *shared]
    target = module.with_suffix(SUFFIX)
    if target.exists() and all(each.stat().st_mtime < target.stat().st_mtime for each in sources):
        return target
    with TemporaryDirectory() as folder:
        code, built = f"{folder}/module.c", f"{folder}/{target.name}"
        cython = [sys.executable, "-m", "cython", "-X", DIRECTIVES, "-I", ".", "-o", code]
        subprocess.run([*cython, module.relative_to(ROOT)], cwd=ROOT, check=True)
        includes = ["-I", sysconfig.get_path("include"), "-I", str(ROOT / "bestmove/network")]
        flags = [*FLAGS, *shlex.split(os.environ.get("CFLAGS", "-s")), *includes]
        subprocess.run(
            [*(system_compiler() or ZIG), *flags, code, "-o", built, *LINKING], check=True
        )
        target.unlink(missing_ok=True)  # a running service keeps the old file
        shutil.move(built, target)
    return target


class CompileHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if system_compiler() else ["ziglang"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["artifacts"] += [str(each.relative_to(ROOT)) for each in build()]
        build_data.update(pure_python=False, infer_tag=True)


if __name__ == "__main__":
    build()
