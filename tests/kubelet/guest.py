"""A one-node cluster where no container runtime is: the node is a QEMU guest, fully emulated.

Emulation is slow, so the control plane and DNS run on this machine, on loopback.
"""

import os
import shutil
import socket
import subprocess
import tarfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml

from tests.harness import ROOT
from tests.kubelet.kubectl import kubectl, running, succeeds, wait_until
from wulin.local.nats_server import find_nats_server
from wulin.local.system import free_ports

HERE = Path(__file__).parent
CACHE = ROOT / "build/kubelet"
HOST = "10.0.2.2"
"""This machine's loopback, as the guest sees it."""
PROGRAMS = """qemu-system-x86_64 mmdebstrap buildah mkfs.ext4 openssl etcd coredns kube-apiserver
    kube-controller-manager kube-scheduler kubelet kube-proxy"""


@contextmanager
def guest_cluster(folder):
    """Gives the address at which pods reach this machine's loopback."""
    _build()
    etcd, peer, api, kubelet = free_ports(4)
    dns = _free_udp_port()
    _write_credentials(folder, api)
    _write_node_files(folder, DNS_PORT=dns, KUBELET_PORT=kubelet)
    (folder / "Corefile").write_text(
        f".:{dns} {{\nbind 127.0.0.1\nkubernetes cluster.local {{\nkubeconfig kubeconfig\n}}\n}}\n"
    )
    client = "--kubeconfig=kubeconfig --leader-elect=false --secure-port=0"
    processes = {}
    with ExitStack() as stack:

        def start(*command):
            log_file = folder / f"{command[0]}.log"
            processes[log_file] = stack.enter_context(
                running(command, log_file, cwd=folder, start_new_session=True)
            )

        def answers(*arguments):
            for log_file, process in processes.items():
                assert process.poll() is None, f"a process has ended; see {log_file}"
            return succeeds(*arguments)

        start(
            *f"""etcd --unsafe-no-fsync --listen-peer-urls=http://127.0.0.1:{peer}
            --listen-client-urls=http://127.0.0.1:{etcd}
            --advertise-client-urls=http://127.0.0.1:{etcd}""".split()
        )
        start(
            *f"""kube-apiserver --etcd-servers=http://127.0.0.1:{etcd} --secure-port={api}
            --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
            --tls-cert-file=cluster.crt --tls-private-key-file=cluster.key
            --client-ca-file=cluster.crt --anonymous-auth=false --watch-cache=false
            --min-request-timeout=86400
            --kubelet-client-certificate=cluster.crt --kubelet-client-key=cluster.key
            --kubelet-preferred-address-types=Hostname --service-cluster-ip-range=10.96.0.0/24
            --service-account-issuer=wulin --service-account-key-file=cluster.crt
            --service-account-signing-key-file=cluster.key""".split()
        )
        wait_until(lambda: answers("get", "--raw=/readyz"), "the API server")
        start("kube-controller-manager", *client.split(), "--node-monitor-grace-period=10m")
        start("kube-scheduler", *client.split())
        start("coredns")
        start(*_qemu(kubelet))
        kubectl("apply", "--filename", HERE / "volumes.yaml")
        wait_until(lambda: answers("get", "node/localhost"), "the node")
        yield HOST


def _free_udp_port():
    """`free_ports` keeps the UDP side of each port for itself."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _build():
    if missing := [name for name in PROGRAMS.split() if not shutil.which(name)]:
        raise SystemExit(f"Docker does not answer, and a guest needs: {', '.join(missing)}.")
    makefile = f"--file={HERE / 'guest.mk'}"
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run(["make", makefile, f"NATS_SERVER={find_nats_server()}"], cwd=CACHE, check=True)


def _write_credentials(folder, api_port):
    """One certificate is the authority, the API server's own, and every client's."""
    request = f"""openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256
        -keyout cluster.key -out cluster.crt -subj /O=system:masters/CN=admin
        -addext subjectAltName=IP:127.0.0.1,IP:{HOST}"""
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    for name, host in ("kubeconfig", "127.0.0.1"), ("node.kubeconfig", HOST):
        cluster = {"server": f"https://{host}:{api_port}", "certificate-authority": "cluster.crt"}
        user = {"client-certificate": "cluster.crt", "client-key": "cluster.key"}
        config = {
            "clusters": [{"name": "guest", "cluster": cluster}],
            "users": [{"name": "admin", "user": user}],
            "contexts": [{"name": "guest", "context": {"cluster": "guest", "user": "admin"}}],
            "current-context": "guest",
        }
        (folder / name).write_text(yaml.safe_dump(config))


def _write_node_files(folder, **ports):
    (folder / "ports").write_text("".join(f"{name}={port}\n" for name, port in ports.items()))
    with tarfile.open(folder / "node.tar", "w") as archive:
        archive.add(HERE / "node", ".")
        for name in "ports", "node.kubeconfig", "cluster.crt", "cluster.key":
            archive.add(folder / name, name)


def _qemu(kubelet_port):
    # With fixed addresses, code that QEMU has translated for one process serves the next.
    speed = "norandmaps mitigations=off init_on_alloc=0 apparmor=0 psi=0 tsc=reliable"
    kernel = f"{speed} root=/dev/vda rw console=ttyS0 net.ifnames=0 panic=-1 quiet"
    init = 'init=/bin/sh -- -c "cd /root && tar -xf /dev/vdb && exec ./init"'
    machine = "qemu-system-x86_64 -accel tcg -cpu Nehalem -m 4G -nographic -no-reboot -snapshot"
    drives = [CACHE / "disk.raw", "node.tar"]
    return [
        *machine.split(),
        *("-smp", str(min(os.cpu_count(), 8))),
        *("-kernel", CACHE / "vmlinuz", "-initrd", CACHE / "initrd.img"),
        *("-append", f"{kernel} {init}"),
        *(
            "-nic",
            f"user,model=virtio,ipv6=off,hostfwd=tcp:127.0.0.1:{kubelet_port}-:{kubelet_port}",
        ),
        *(word for file in drives for word in ("-drive", f"file={file},format=raw,if=virtio")),
    ]
