"""Rendering the overlays and the Compose file, and reading from them what each container runs."""

import base64
import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field

import yaml

from tests.deploy.cluster import DEPLOY, make_secrets, read_env
from tests.deploy.programs import output_of
from tests.harness import ROOT, clean_environment

OVERLAYS = sorted(folder.name for folder in (ROOT / "k8s/overlays").iterdir())
WORKLOADS = ("Deployment", "StatefulSet", "Job")

_DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
_IMAGE_VARIABLES = dict(re.findall(r"(WULIN_\w+|HOME)=(\S+)", _DOCKERFILE))
_ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", _DOCKERFILE, re.MULTILINE)[1])


@dataclass
class Container:
    name: str
    command: list[str]
    variables: dict[str, str]
    mounts: dict[str, dict[str, str]]
    """Path to the files that are there at start, by name."""
    probes: list[tuple[int, str]] = field(default_factory=list)
    ports: set[int] = field(default_factory=set)


def _checkout(folder):
    for part in ("deploy", "k8s"):
        ignored = shutil.ignore_patterns("secrets", ".env", "cloudflare")
        shutil.copytree(ROOT / part, folder / part, ignore=ignored)


def render(folder, overlay, components=None, **additions):
    """The objects, and the folder of their secrets. `additions` extend the overlay's own lists.

    The overlay is rendered with no secrets at hand, as from git. Those of the folder are added.
    """
    _checkout(folder)
    root = folder / "k8s/overlays" / overlay
    kustomization = yaml.safe_load((root / "kustomization.yaml").read_text())
    if components is not None:
        kustomization["components"] = [f"../../components/{name}" for name in components]
    for section, entries in additions.items():
        kustomization[section] += entries
    (root / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
    objects = list(yaml.safe_load_all(output_of("kubectl", "kustomize", root)))
    assert not of_kind(objects, "Secret")
    secrets = make_secrets(folder / "secrets")
    subprocess.run([DEPLOY / "make-nats-certificate", secrets], check=True, capture_output=True)
    return objects + secrets_of(secrets), secrets


def secrets_of(folder):
    """What `deploy/apply-secrets` makes of a folder."""
    contents = {file.stem: read_env(file) for file in folder.glob("*.env")}
    contents["seal-key"] = {"seal.key": (folder / "seal.key").read_text()}
    contents["nats-tls"] = {file.name: file.read_text() for file in folder.glob("nats-tls/*")}
    return [
        {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": name},
            "data": {key: base64.b64encode(text.encode()).decode() for key, text in data.items()},
        }
        for name, data in contents.items()
    ]


def of_kind(objects, *kinds):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] in kinds}


def containers_of(objects):
    """One for each workload, but as many of NATS as it has replicas."""
    for name, workload in of_kind(objects, *WORKLOADS).items():
        count = workload["spec"]["replicas"] if name == "nats" else 0
        for pod_name in [f"nats-{n}" for n in range(count)] or [name]:
            yield _container(pod_name, workload["spec"], objects)
    for name, cron_job in of_kind(objects, "CronJob").items():
        yield _container(name, cron_job["spec"]["jobTemplate"]["spec"], objects)


def _container(name, workload, objects):
    pod = workload["template"]["spec"]
    [spec] = pod["containers"]
    variables = {} if "command" in spec else dict(_IMAGE_VARIABLES)

    def expanded(text):
        return re.sub(r"\$\((\w+)\)", lambda reference: variables[reference[1]], text)

    for source in spec["envFrom"]:
        variables |= _data(objects, source.get("configMapRef"), source.get("secretRef"))
    for each in spec.get("env", []):
        variables[each["name"]] = name if "valueFrom" in each else expanded(each["value"])
    volumes = {claim["metadata"]["name"]: {} for claim in workload.get("volumeClaimTemplates", [])}
    for volume in pod["volumes"]:
        volumes[volume["name"]] = _data(objects, volume.get("configMap"), volume.get("secret"))
    ports = {port["name"]: port["containerPort"] for port in spec.get("ports", [])}
    probes = [spec[key]["httpGet"] for key in spec if key.endswith("Probe")]
    return Container(
        name,
        [*spec.get("command", _ENTRYPOINT), *map(expanded, spec["args"])],
        variables,
        {mount["mountPath"]: volumes[mount["name"]] for mount in spec["volumeMounts"]},
        [(ports[probe["port"]], probe["path"]) for probe in probes],
        set(ports.values()),
    )


def _data(objects, config_map, secret):
    if config_map:
        maps = of_kind(objects, "ConfigMap")
        is_left_out = config_map.get("optional") and config_map["name"] not in maps
        return {} if is_left_out else maps[config_map["name"]]["data"]
    if secret:
        data = of_kind(objects, "Secret")[secret.get("name") or secret["secretName"]]["data"]
        keys = [item["key"] for item in secret.get("items", [])] or data
        return {key: base64.b64decode(data[key]).decode() for key in keys}
    return {}


def render_compose(folder, *more_files):
    """The services as Compose itself resolves them, and the folder of their secrets."""
    _checkout(folder)
    secrets = make_secrets(folder / "deploy/secrets")
    files = [f"--file={folder / 'deploy' / name}" for name in ("compose.yaml", *more_files)]
    variables = clean_environment() | {"ENGINE_IMAGE": "an-engine"}
    config = output_of("docker-compose", *files, "config", "--format=json", env=variables)
    return json.loads(config)["services"], secrets


def compose_containers(services, secrets):
    for name, spec in services.items():
        mounts = {path: {} for path in spec.get("tmpfs", [])}
        for volume in spec.get("volumes", []):
            bound = volume["type"] == "bind"
            files = (secrets.parent / volume["source"]).iterdir() if bound else []
            mounts[volume["target"]] = {file.name: file.read_text() for file in files}
        for secret in spec.get("secrets", []):
            mounts["/run/secrets"] = {secret["source"]: (secrets / secret["source"]).read_text()}
        if name == "nats":
            yield Container("nats-0", spec["command"], spec["environment"], mounts)
            continue
        check = " ".join(spec.get("healthcheck", {}).get("test", []))
        probes = [(int(port), path) for port, path in re.findall(r":(\d+)(/\w+)", check)]
        variables = _IMAGE_VARIABLES | spec["environment"]
        ports = {port["target"] for port in spec.get("ports", [])}
        yield Container(name, [*_ENTRYPOINT, *spec["command"]], variables, mounts, probes, ports)
