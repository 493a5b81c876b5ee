"""The files that deploy the service."""

import re
import subprocess

import httpx
import pytest
import yaml

from bestmove_service.server.gunicorn import STOP_SECONDS
from tests.processes import BIN, ROOT, environment, free_port, listening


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


def test_the_pod_keeps_the_restricted_pod_security_standard():
    deployment, _ = yaml.safe_load_all((ROOT / "kubernetes.yaml").read_text())
    pod = deployment["spec"]["template"]["spec"]
    assert pod["securityContext"]["runAsNonRoot"] is True
    assert pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
    assert all(volume.keys() & {"secret", "emptyDir"} for volume in pod["volumes"])
    for container in pod["initContainers"] + pod["containers"]:
        assert container["securityContext"]["allowPrivilegeEscalation"] is False
        assert container["securityContext"]["capabilities"] == {"drop": ["ALL"]}


def test_composes_command_makes_the_registry_and_serves(tmp_path, postgres):
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["bestmove"]
    *shell, script = service["command"]
    script = script.replace("--host 0.0.0.0", f"--port {(port := free_port())}")
    env = environment(tmp_path, BESTMOVE_REGISTRY=postgres.new_database())
    with listening([*shell, script], port, env=env):
        assert httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False, timeout=60).is_success
