"""The shape of the source, where no linter checks it."""

import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter

import grimp

from tests.processes import ROOT

PACKAGES = {"bestmove": ROOT / "bestmove"} | {
    f"bestmove_{part}": ROOT / part / f"bestmove_{part}"
    for part in ("cli", "registry", "service", "training")
}
MODULES = [
    path
    for folder in PACKAGES.values()
    for path in folder.rglob("*")
    if path.suffix in (".py", ".pyx", ".pxi")
]


def test_no_folder_has_more_than_14_modules():
    counts = Counter(path.parent for path in MODULES)
    assert [folder for folder, count in counts.items() if count > 14] == []


def test_no_class_name_means_two_things():
    files = defaultdict(list)
    for path in MODULES:
        for name in re.findall(r"^(?:cdef )?class ([A-Z]\w*)", path.read_text(), re.MULTILINE):
            files[name].append(path.name)
    assert {name: where for name, where in files.items() if len(where) > 1} == {}


def test_no_modules_import_each_other():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    # A compiled module is unknown to grimp, which takes an import of one for the whole library.
    imports = {
        module: graph.find_modules_directly_imported_by(module) - {"bestmove"}
        for module in graph.modules
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
