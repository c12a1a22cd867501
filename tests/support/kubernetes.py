"""A real Kubernetes API server. It has no controllers and no kubelet, so it runs no pod."""

import json
import os
import random
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

from tests.support.certificates import write_certificates
from tests.support.shared import require_program

# Below the ports that the system hands out, so that no connection takes one before its server.
_PORTS = iter(random.SystemRandom().sample(range(15_000, 30_000), 1_000))


def free_port():
    for port in _PORTS:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise AssertionError("no port is free")


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


class Process(subprocess.Popen):
    """Writes to a log file, and is killed at the end of its `with` block."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as stream:
            super().__init__(command, stdout=stream, stderr=subprocess.STDOUT, **options)

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)

    def require_running(self):
        assert self.poll() is None, f"{self.args} ended:\n{self.log.read_text()[-4000:]}"


class Namespace:
    """A new namespace that admits only pods of the `restricted` Pod Security level."""

    def __init__(self, kubeconfig):
        self.name = f"test-{secrets.token_hex(4)}"
        self.env = os.environ | {
            "KUBECONFIG": str(kubeconfig),
            "KUBECACHEDIR": str(kubeconfig.parent / "cache"),
        }
        self.kubectl("create", "namespace", self.name)
        self.kubectl(
            "label", "namespace", self.name, "pod-security.kubernetes.io/enforce=restricted"
        )
        self.kubectl("create", "serviceaccount", "default")

    def kubectl(self, *arguments, stdin=None, status=0):
        done = subprocess.run(
            ["kubectl", "--namespace", self.name, *arguments],
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + (done.stderr if status else "")

    def create(self, resources, *flags, status=0):
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": resources})
        return self.kubectl("create", "--filename=-", *flags, stdin=listed, status=status)

    def get(self, kinds):
        return json.loads(self.kubectl("get", kinds, "--output=json"))["items"]

    def set_status(self, resource, status):
        name = f"{resource['kind']}/{resource['metadata']['name']}"
        patch = json.dumps({"status": status})
        self.kubectl("patch", name, "--subresource=status", "--type=merge", "--patch", patch)


@contextmanager
def api_server(folder):
    """Yields the path of its kubeconfig."""
    for program in ("etcd", "kube-apiserver", "kubectl"):
        require_program(program)
    write_certificates(folder)
    token, port = secrets.token_hex(), free_port()
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    kubeconfig = _write_kubeconfig(folder, f"https://127.0.0.1:{port}", token)
    etcd_url = f"http://127.0.0.1:{free_port()}"
    etcd = [
        "etcd",
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        f"--listen-client-urls={etcd_url}",
        f"--advertise-client-urls={etcd_url}",
        f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
    ]
    server = [
        "kube-apiserver",
        f"--etcd-servers={etcd_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=tls.crt",
        "--tls-private-key-file=tls.key",
        "--service-account-key-file=tls.crt",
        "--service-account-signing-key-file=tls.key",
        f"--service-account-issuer=https://127.0.0.1:{port}",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(Process(command, folder / f"{command[0]}.log", cwd=folder))
            for command in (etcd, server)
        ]

        def is_ready():
            for process in processes:
                process.require_running()
            ask = ["kubectl", f"--kubeconfig={kubeconfig}", "get", "--raw=/readyz"]
            return subprocess.run(ask, capture_output=True, timeout=60).returncode == 0

        wait_for(is_ready, "the API server")
        yield kubeconfig


def _write_kubeconfig(folder, url, token):
    cluster = {"server": url, "certificate-authority": "ca.crt"}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    path = folder / "kubeconfig"
    path.touch(0o600)
    path.write_text(json.dumps(config))
    return path
