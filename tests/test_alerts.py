import re
import subprocess

import pytest
import yaml

from tests.processes import ROOT, program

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


def test_the_alerts_and_the_guides_query_do_what_they_say_under_promtool(tmp_path):
    [query] = re.findall("```promql\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)
    games = 'bestmove_games_total{game="chess",level="best",version="2",result="%s"}'
    series = {games % "win": "0+1x60", games % "draw": "0+2x60", games % "loss": "0+5x60"}
    series['bestmove_failed_loads_total{game="chess"}'] = "0+1x60"
    series['bestmove_registry_up{job="games",instance="a"}'] = "1x60"
    firing = 'count by (alertname) (ALERTS{alertstate="firing"})'
    expected = {
        query: ('{game="chess",level="best",version="2"}', 0.25),
        firing: ('{alertname="BestmoveModelCannotLoad"}', 1),
    }
    case = {
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [
            {"expr": expr, "eval_time": "1h", "exp_samples": [{"labels": labels, "value": value}]}
            for expr, (labels, value) in expected.items()
        ],
    }
    check(tmp_path, case)
    ours = (ROOT / "service/bestmove_service/telemetry/metrics.py").read_text()
    assert all(f'"{name}"' in ours for name in re.findall(r"bestmove_\w+", RULES.read_text()))
