"""The files that deploy the service."""

import re
import subprocess

import pytest
import yaml

from bestmove_service.server import STOP_SECONDS
from tests.processes import BIN, ROOT


def test_the_kubernetes_manifest_keeps_the_apis_schema(tmp_path):
    def valid(manifest):
        return not subprocess.run([BIN / "kubernetes-validate", "--strict", manifest]).returncode

    misspelt = tmp_path / "misspelt.yaml"
    misspelt.write_text((ROOT / "kubernetes.yaml").read_text().replace("replicas:", "replica:"))
    assert valid(ROOT / "kubernetes.yaml")
    assert not valid(misspelt)


@pytest.mark.parametrize("name", ["compose.yaml", "kubernetes.yaml"])
def test_a_deployment_uses_real_settings_and_lets_a_stop_finish(name):
    text = yaml.safe_dump_all(yaml.safe_load_all((ROOT / name).read_text()))
    known = re.findall(r"BESTMOVE_\w+", (ROOT / "service/bestmove_service/settings.py").read_text())
    assert {"BESTMOVE_REGISTRY"} < set(re.findall(r"BESTMOVE_\w+", text)) <= set(known)
    [grace] = re.findall(r"(?:stop_grace_period|terminationGracePeriodSeconds): (\d+)", text)
    assert int(grace) > STOP_SECONDS
