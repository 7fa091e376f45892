"""The overlays against a real API server. Pods run only in tests/kubelet."""

import os
import re
import subprocess
import time

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.deploy.cluster import DEPLOY, make_secrets
from tests.deploy.manifests import (
    OVERLAYS,
    WORKLOADS,
    containers_of,
    of_kind,
    render,
    render_compose,
    secrets_of,
)
from tests.deploy.programs import program
from tests.harness import ROOT
from wulin.local.system import free_ports
from wulin_runtime.lifecycle import SERVICES

OPTIONAL = ["backup", "external-secrets", "keda", "paladin", "prometheus", "webhook", "witnesses"]
CUSTOM_KINDS = ("ScaledObject", "ExternalSecret", "PodMonitor", "PrometheusRule")
KEDA_DEFINITION = os.environ.get("KEDA_DEFINITION")


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    etcd, peer, api = (f"127.0.0.1:{port}" for port in free_ports(3))
    (folder / "tokens").write_text("a-token,admin,1,system:masters\n")
    (folder / "key").write_bytes(
        ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
    )
    store = f"""--unsafe-no-fsync --listen-peer-urls=http://{peer}
        --listen-client-urls=http://{etcd} --advertise-client-urls=http://{etcd}"""
    server = f"""--etcd-servers=http://{etcd} --secure-port={api.partition(":")[2]} --cert-dir=.
        --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
        --token-auth-file=tokens --service-account-key-file=key --service-account-issuer=wulin
        --service-account-signing-key-file=key --disable-admission-plugins=ServiceAccount
        --service-cluster-ip-range=10.0.0.0/24"""
    client = f"""--server=https://{api} --token=a-token --certificate-authority=apiserver.crt
        --kubeconfig=/dev/null --cache-dir=cache --warnings-as-errors"""
    commands = [[program("etcd"), *store.split()], [program("kube-apiserver"), *server.split()]]

    def kubectl(*arguments, objects=()):
        command = [program("kubectl"), *client.split(), *arguments]
        given = yaml.safe_dump_all(objects)
        return subprocess.run(command, input=given, cwd=folder, capture_output=True, text=True)

    cluster = {"server": f"https://{api}", "certificate-authority": "apiserver.crt"}
    config = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": "a-token"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "config").write_text(yaml.safe_dump(config))
    kubectl.variables = {
        "KUBECONFIG": str(folder / "config"),
        "KUBECACHEDIR": str(folder / "cache"),
    }

    with (folder / "log").open("w") as log:
        processes = [subprocess.Popen(command, cwd=folder, stderr=log) for command in commands]
    try:
        while kubectl("get", "--raw=/readyz").returncode:
            assert all(each.poll() is None for each in processes), (folder / "log").read_text()
            time.sleep(0.5)
        yield kubectl
    finally:
        for process in processes:
            process.kill()
            process.wait()


def apply(kubectl, objects, namespace):
    """For real, and into a namespace of its own."""
    for each in objects:
        each["metadata"]["name" if each["kind"] == "Namespace" else "namespace"] = namespace
    return kubectl("apply", "--validate=strict", "-f", "-", objects=objects)


def apply_secrets(kubectl, folder, namespace):
    variables = os.environ | kubectl.variables | {"NAMESPACE": namespace}
    command = [DEPLOY / "apply-secrets", folder]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def pods_of(objects):
    return {name: each["spec"]["template"] for name, each in of_kind(objects, *WORKLOADS).items()}


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_applies_with_no_warning(overlay, kubectl, tmp_path):
    objects, secrets = render(tmp_path, overlay)
    if overlay == "laptop":  # Once is enough, since it runs kubectl thirty times.
        assert apply_secrets(kubectl, secrets, overlay).returncode == 0
    applied = apply(kubectl, [each for each in objects if each["kind"] != "Secret"], overlay)
    assert (applied.returncode, applied.stderr) == (0, "")
    assert set(pods_of(objects)) == {*SERVICES.names, "nats", "setup"}


def runbook_snippets(heading):
    section = (ROOT / "docs/runbook.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", section, re.DOTALL))


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_runbooks_patches_do_what_it_says(overlay, kubectl, tmp_path):
    [only_the_vault] = runbook_snippets("Restore")
    objects, _ = render(tmp_path / "restoring", overlay, patches=only_the_vault)
    applied = apply(kubectl, objects, f"runbook-{overlay}")
    assert applied.returncode == 0, applied.stderr
    workloads = of_kind(objects, *WORKLOADS)
    running = {name for name, each in workloads.items() if each["spec"].get("replicas", 1)}
    assert running == {"nats", "setup", "vault"}

    log, store = runbook_snippets("Enlarge the log")
    objects, _ = render(tmp_path / "enlarged", overlay, configMapGenerator=log, patches=store)
    assert kubectl("delete", "job", "setup", f"--namespace=runbook-{overlay}").returncode == 0
    applied = apply(kubectl, objects, f"runbook-{overlay}")
    assert applied.returncode == 0, applied.stderr
    containers = {container.name: container for container in containers_of(objects)}
    assert containers["setup"].command[-2:] == ["--max-bytes", "30000000000"]
    assert containers["nats-0"].variables["NATS_MAX_STORE"] == "40GB"


def test_every_optional_component_applies(kubectl, tmp_path):
    folders = {folder.name for folder in (ROOT / "k8s/components").iterdir()}
    assert folders == {*OPTIONAL, "existing-nats", "nats-tls", "pod", "service"}
    [backup] = runbook_snippets("Back up")
    components = [*OPTIONAL, "existing-nats"]
    objects, _ = render(tmp_path, "production", components, configMapGenerator=backup)
    applied = apply(kubectl, [each for each in objects if each["kind"] not in CUSTOM_KINDS], "all")
    assert applied.returncode == 0, applied.stderr
    assert "nats" not in pods_of(objects)
    scaled = {
        o["spec"]["scaleTargetRef"]["name"] for o in of_kind(objects, "ScaledObject").values()
    }
    unsized = {n for n, o in of_kind(objects, "Deployment").items() if "replicas" not in o["spec"]}
    assert scaled == unsized == {"arena-sim", "npc-agent", "diagnostics"}


def test_external_secrets_and_the_prometheus_operator_get_all_that_there_is(tmp_path):
    objects, _ = render(tmp_path, "production", [*OPTIONAL, "nats-tls"])
    assert set(of_kind(objects, "ExternalSecret")) == set(of_kind(objects, "Secret"))
    alerts = yaml.safe_load((DEPLOY / "monitoring/alerts.yaml").read_text())
    assert of_kind(objects, "PrometheusRule")["wulin"]["spec"] == alerts, "run `make alerts`"
    monitor = of_kind(objects, "PodMonitor")["wulin"]["spec"]
    for pod in map(pods_of(objects).get, SERVICES.names):
        assert monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
        ports = [port["name"] for port in pod["spec"]["containers"][0]["ports"]]
        assert monitor["podMetricsEndpoints"][0]["port"] in ports


def test_one_command_makes_the_secrets_and_never_replaces_an_installations_own(kubectl, tmp_path):
    def by_name(secrets):
        return {each["metadata"]["name"]: each.get("data", {}) for each in secrets}

    def in_cluster():
        return by_name(
            yaml.safe_load(kubectl("-n=upgraded", "get", "secrets", "-oyaml").stdout)["items"]
        )

    # As the first release made them: by kustomize, from the folder.
    folder = make_secrets(tmp_path / "my secrets")
    (folder / "backup.env").unlink()
    assert kubectl("create", "namespace", "upgraded").returncode == 0
    assert kubectl("-n=upgraded", "apply", "-k", folder).returncode == 0
    before = in_cluster()

    refused = apply_secrets(kubectl, tmp_path / "new", "upgraded")
    assert (refused.returncode, "has a seal key" in refused.stderr) == (2, True)
    (folder / "gateway.env").rename(tmp_path / "moved")
    refused = apply_secrets(kubectl, folder, "upgraded")
    assert (refused.returncode, "lacks its gateway.env" in refused.stderr) == (2, True)
    (tmp_path / "moved").rename(folder / "gateway.env")
    assert in_cluster() == before
    done = apply_secrets(kubectl, folder, "upgraded")
    assert done.returncode == 0, done.stderr
    assert in_cluster() == before | by_name(secrets_of(folder))
    assert in_cluster()["seal-key"] == before["seal-key"]
    assert in_cluster()["gateway"] in before.values()


@pytest.mark.skipif(not KEDA_DEFINITION, reason="KEDA_DEFINITION names no ScaledObject CRD file")
def test_the_scalers_fit_kedas_own_definition(kubectl, tmp_path):
    assert kubectl("create", "-f", KEDA_DEFINITION).returncode == 0
    assert kubectl("wait", "--for=condition=established", "crd", "--all").returncode == 0
    objects, _ = render(tmp_path, "production", ["keda"])
    applied = apply(kubectl, list(of_kind(objects, "Namespace", "ScaledObject").values()), "keda")
    assert applied.stdout.count("scaledobject") == 3, applied.stderr


def test_a_pod_outside_the_restricted_standard_fails_the_apply(kubectl, tmp_path):
    objects, _ = render(tmp_path, "laptop")
    del pods_of(objects)["gateway"]["spec"]["securityContext"]["seccompProfile"]
    chosen = [*of_kind(objects, "Namespace").values(), of_kind(objects, "Deployment")["gateway"]]
    applied = apply(kubectl, chosen, "loose")
    assert applied.returncode and "PodSecurity" in applied.stderr


def test_pods_are_confined_and_every_selector_finds_one(tmp_path):
    objects, _ = render(tmp_path, "production", ["keda", "paladin", "webhook"])
    pods = pods_of(objects)
    for pod in pods.values():
        for container in [*pod["spec"]["containers"], *pod["spec"].get("initContainers", [])]:
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert container["resources"]["requests"].keys() == {"cpu", "memory"}
            assert container["resources"]["limits"]["memory"]
    assert [name for name, pod in pods.items() if "seal-key" in str(pod)] == ["replay-store"]
    mounted = {
        c.name: str(c.mounts) for c in containers_of(render(tmp_path / "tls", "production")[0])
    }
    assert [name for name in mounted if "tls.key" in mounted[name]] == [
        "nats-0",
        "nats-1",
        "nats-2",
    ]
    assert set(of_kind(objects, "PodDisruptionBudget")) == set(pods) - {"setup", "vault"}
    for each in objects:
        if each["kind"] in ("Service", "PodDisruptionBudget", "NetworkPolicy"):
            selector = each["spec"].get("selector") or each["spec"]["podSelector"]
            labels = selector.get("matchLabels", selector).items()
            assert any(labels <= pod["metadata"]["labels"].items() for pod in pods.values()), each


def test_a_backups_pod_is_confined_as_every_other_is():
    """Kustomize cannot apply one patch at two depths, so there are two copies."""
    shared, backup = (
        yaml.safe_load((ROOT / "k8s/components" / name / "pod.yaml").read_text())["spec"]
        for name in ("pod", "backup")
    )
    shared, backup = shared["template"]["spec"], backup["jobTemplate"]["spec"]["template"]["spec"]
    [shared_container], [backup_container] = shared.pop("containers"), backup.pop("containers")
    assert shared.items() <= backup.items()
    assert shared_container.items() <= backup_container.items()


def test_compose_takes_an_engine(tmp_path):
    services, _ = render_compose(tmp_path, "compose.paladin.yaml")
    assert set(services) == {*SERVICES.names, "nats", "setup", "engine"}
    mounts = {volume["target"] for volume in services["pal-bridge-proxy"]["volumes"]}
    assert mounts == {"/data", "/engine"}
