"""What a server's processes use, as Linux counts it, and what bestmove counts of itself."""

import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.processes import Service, family


def megabytes(service: Service) -> float:
    """The proportional set size: a page that several processes share counts once in all."""
    maps = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family(service.process.pid))
    return sum(map(int, re.findall(r"^Pss: +(\d+) kB", "".join(maps), re.MULTILINE))) / 1024


def ticks(service: Service) -> dict[int, int]:
    """The processor time of each process."""
    stats = {pid: Path(f"/proc/{pid}/stat").read_text() for pid in family(service.process.pid)}
    return {pid: sum(map(int, each.rsplit(")")[-1].split()[11:13])) for pid, each in stats.items()}


def counted(service: Service, metric: str) -> float:
    families = text_string_to_metric_families(service.get("/metrics").text)
    return sum(each.value for kind in families for each in kind.samples if each.name == metric)


def misses(service: Service) -> float:
    return counted(service, "bestmove_cache_misses_total")


def hits(service: Service) -> float:
    return counted(service, "bestmove_cache_hits_total")
