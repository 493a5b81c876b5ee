import re
import subprocess

import yaml

from tests.processes import ROOT, program


def test_the_alerts_and_the_guides_query_do_what_they_say_under_promtool(tmp_path):
    [query] = re.findall("```promql\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)
    games = 'bestmove_games_total{game="chess",level="best",version="2",result="%s"}'
    series = {games % "win": "0+1x60", games % "draw": "0+2x60", games % "loss": "0+5x60"}
    series['bestmove_failed_loads_total{game="chess"}'] = "0+1x60"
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
    rules = ROOT / "alerts.yaml"
    (file := tmp_path / "test.yaml").write_text(
        yaml.dump({"rule_files": [str(rules)], "tests": [case | {"interval": "1m"}]})
    )
    for words in (("check", "rules", rules), ("test", "rules", file)):
        subprocess.run([program("promtool"), *words], check=True)
    ours = (ROOT / "service/bestmove_service/telemetry/metrics.py").read_text()
    assert all(f'"{name}"' in ours for name in re.findall(r"bestmove_\w+", rules.read_text()))
