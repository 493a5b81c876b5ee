import json
import math
import re
import subprocess
from functools import partial
from itertools import count

import httpx
import pytest
import yaml

from tests.processes import ROOT, eventually, free_port, listening, program, serving

RULES = ROOT / "alerts.yaml"


def check(folder, case):
    (file := folder / "test.yaml").write_text(
        yaml.dump({"rule_files": [str(RULES)], "tests": [case | {"interval": "1m"}]})
    )
    for words in (("check", "rules", RULES), ("test", "rules", file)):
        subprocess.run([program("promtool"), *words], check=True)


@pytest.mark.parametrize(
    ("up", "registry", "redis", "alerts"),
    [
        ("1x30", "1x30", "1x30", []),
        ("1x30", "1x9 0x20", "1x30", ["BestmoveRegistryDown"]),
        ("1x30", "1x30", "1x9 0x20", ["BestmoveRedisDown"]),
        ("1x9 0x20", "1x9 stale", "1x9 stale", ["BestmoveDown", "BestmoveReplicaDown"]),
    ],
)
def test_an_outage_raises_its_own_alert(tmp_path, up, registry, redis, alerts):
    series = {"up": up, "bestmove_registry_up": registry, "bestmove_redis_up": redis}
    inputs = [
        {"series": f'{k}{{job="games",instance="a"}}', "values": v} for k, v in series.items()
    ]
    inputs.append({"series": 'up{job="other",instance="b"}', "values": "0x30"})
    firing = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": "30m",
        "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts],
    }
    check(tmp_path, {"input_series": inputs, "promql_expr_test": [firing]})


@pytest.mark.parametrize(
    ("losses", "active", "alerts"),
    [(2, 1, ["BestmoveVersionDoesWorse"]), (2, 2, []), (0, 1, [])],
    ids=["weak", "the rollout is stronger", "equal"],
)
def test_a_version_that_does_clearly_worse_raises_an_alert(tmp_path, losses, active, alerts):
    name = 'bestmove_games_total{game="chess",level="%s",version="%d",result="%s"}'
    a_minute = {1: (11, 11, 0), 2: (2, 2, losses)}  # wins, draws and losses
    series = {
        name % (level, version, result): f"0+{games * (level == 'best')}x60"
        for version, counts in a_minute.items()
        for result, games in zip(("win", "draw", "loss"), counts, strict=True)
        for level in ("best", "easy")
    }
    series[f'bestmove_serving_workers{{game="chess",version="{active}"}}'] = "2x60"
    series['bestmove_failed_loads_total{game="chess"}'] = "0+1x60"
    series['bestmove_registry_up{job="games",instance="a"}'] = "1x60"
    names = ["BestmoveModelCannotLoad", *alerts]
    firing = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": "1h",
        "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in names],
    }
    inputs = [{"series": name, "values": values} for name, values in series.items()]
    check(tmp_path, {"input_series": inputs, "promql_expr_test": [firing]})
    ours = (ROOT / "service/bestmove_service/telemetry/metrics.py").read_text()
    assert all(f'"{name}"' in ours for name in re.findall(r"bestmove_\w+", RULES.read_text()))


def test_each_query_of_the_dashboard_has_figures_on_a_real_prometheus(tmp_path):
    panels = json.loads((ROOT / "dashboard.json").read_text())["panels"]
    port, config = free_port(), tmp_path / "prometheus.yml"
    command = [program("prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
    command += [f"--config.file={config}", f"--storage.tsdb.path={tmp_path / 'series'}"]

    def ask(expr):
        for variable, text in (("$game", ".*"), ("$__range", "1h"), ("$__rate_interval", "1h")):
            expr = expr.replace(variable, text)
        url = f"http://127.0.0.1:{port}/api/v1/query"
        reply = httpx.get(url, params={"query": expr}, trust_env=False)
        found = [] if reply.status_code == 503 else reply.json()["data"]["result"]
        return [float(each["value"][1]) for each in found]

    with serving(tmp_path, BESTMOVE_LOG_LEVEL="warning") as service:
        job = {
            "job_name": "bestmove",
            "static_configs": [{"targets": [f"127.0.0.1:{service.port}"]}],
        }
        config.write_text(yaml.dump({"scrape_configs": [job | {"scrape_interval": "300ms"}]}))
        with listening(command, port, cwd=tmp_path, stderr=subprocess.DEVNULL):
            eventually(lambda: ask("bestmove_games_total"))
            drawn = {"game": "chess", "model": 1, "player": "white", "ending": "agreed"}
            service.post("/outcomes", json=drawn | {"outcome": "draw"}).raise_for_status()
            seeds = count()

            def after_more_play(expr):
                for path in [f"/best-move?game=tictactoe&seed={next(seeds)}"] * 2:
                    service.get(path)
                return ask(expr)

            figures = {
                panel["title"]: eventually(partial(after_more_play, target["expr"]))
                for panel in panels
                for target in panel["targets"]
            }
    assert figures["Score in reported games"] == [0.5]  # the first game, and no quiet level's NaN
    assert all(math.isfinite(value) for values in figures.values() for value in values)
