"""Runs a pod's own command, arguments and environment as a process, in place of a kubelet.

Whatever a pod refers to is looked up among the resources, so a wrong name, key or port fails.
"""

import base64
import re
import ssl
import sys
import tempfile
import uuid
from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.helm.chart import Resources, container, selects
from tests.support.kubernetes import Process, free_port, wait_for

_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")
_SERVICE = re.compile(r"([\w-]+)\.([\w-]+)\.svc:(\d+)")
_OWN_PORT = re.compile(r"(0\.0\.0\.0:|-port=)(\d+)")


class LocalPods(ExitStack):
    """One process for each component, however many replicas it has."""

    def __init__(self, resources, folder):
        super().__init__()
        self.resources = Resources(resources)
        self._folder = folder
        self._ports = defaultdict(free_port)

    def start(self, component, job_name=None):
        pod = self.resources.pods[component]
        spec = container(pod)
        home = Path(tempfile.mkdtemp(prefix=component, dir=self._folder))
        mounts = {m["mountPath"]: self._volume(pod, m, home) for m in spec["volumeMounts"]}
        env = self._environment(spec, job_name)

        def localized(word):
            word = re.sub(r"\$\((\w+)\)", lambda name: env[name[1]], word)
            word = _SERVICE.sub(lambda address: self._dial(pod, *address.groups()), word)
            word = _OWN_PORT.sub(lambda m: f"{m[1]}{self.port(component, int(m[2]))}", word)
            return _under_mounts(word.replace("0.0.0.0", "127.0.0.1"), mounts)

        scratch = str(mounts["/tmp"])
        image = {"PATH": str(Path(sys.executable).parent), "HOME": scratch, "TMPDIR": scratch}
        process = Process(
            [localized(word) for word in spec["command"] + spec["args"]],
            home / "log",
            cwd=scratch,
            env=image | {name: localized(value) for name, value in env.items()},
        )
        return self.enter_context(process)

    def start_deployments(self):
        processes = {name: self.start(name) for name in self.resources.of("Deployment")}
        for name, process in processes.items():
            self.wait_until_ready(name, process)
        return processes

    def wait_until_ready(self, component, process):
        def is_ready():
            process.require_running()
            return all(self._passes(component, probe) for probe in _PROBES)

        wait_for(is_ready, f"the probes of {component}")

    def complete(self, component, job_name=None):
        """Runs a pod to its successful end, and gives its log."""
        process = self.start(component, job_name)
        assert process.wait(120) == 0, process.log.read_text()
        return process.log.read_text()

    def port(self, component, number):
        declared = container(self.resources.pods[component])["ports"]
        assert number in [port["containerPort"] for port in declared]
        return self._ports[component, number]

    def data(self, kind, name):
        data = self.resources.named(kind, name)["data"]
        if kind == "Secret":
            return {key: base64.b64decode(value).decode() for key, value in data.items()}
        return data

    def get(self, component, number, scheme, path, headers=None):
        """The status and the body. As with a kubelet, the certificate is not checked."""
        address = "127.0.0.1", self.port(component, number)
        connection = (
            HTTPSConnection(*address, timeout=30, context=ssl._create_unverified_context())
            if scheme == "HTTPS"
            else HTTPConnection(*address, timeout=30)
        )
        with closing(connection):
            connection.request("GET", path, headers=headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def _passes(self, component, probe):
        match container(self.resources.pods[component])[probe]:
            case {"httpGet": {"port": number, "scheme": scheme, "path": path}}:
                with suppress(OSError):
                    return self.get(component, number, scheme, path)[0] == 200
                return False
            case {"grpc": {"port": number}}:
                return self._is_serving(component, number)

    def _is_serving(self, component, number):
        with grpc.insecure_channel(f"127.0.0.1:{self.port(component, number)}") as channel:
            try:
                reply = health_pb2_grpc.HealthStub(channel).Check(
                    health_pb2.HealthCheckRequest(), timeout=5
                )
            except grpc.RpcError:
                return False
        return reply.status == reply.SERVING

    def _dial(self, caller, name, namespace, number):
        service = self.resources.named("Service", name)
        assert service["metadata"]["namespace"] == namespace
        (target,) = [p["targetPort"] for p in service["spec"]["ports"] if p["port"] == int(number)]
        pods = self.resources.pods
        (component,) = [n for n, pod in pods.items() if selects(service["spec"]["selector"], pod)]
        assert self.resources.admits(caller, pods[component], target)
        ports = {p["name"]: p["containerPort"] for p in container(pods[component])["ports"]}
        return f"127.0.0.1:{self.port(component, ports[target])}"

    def _environment(self, spec, job_name):
        fields = {
            "status.podIP": "127.0.0.1",
            "metadata.uid": str(uuid.uuid4()),
            "metadata.labels['batch.kubernetes.io/job-name']": job_name,
        }
        env = {}
        for source in spec.get("envFrom", []):
            env |= self.data("Secret", source["secretRef"]["name"])
        for variable in spec["env"]:
            match variable:
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    env[variable["name"]] = self.data("Secret", name)[key]
                case {"valueFrom": {"fieldRef": {"fieldPath": path}}}:
                    env[variable["name"]] = fields[path]
                case _:
                    env[variable["name"]] = variable["value"]
        return env

    def _volume(self, pod, mount, home):
        (volume,) = [v for v in pod["spec"]["volumes"] if v["name"] == mount["name"]]
        folder = home / mount["name"]
        match volume:
            case {"configMap": {"name": name}}:
                return _projected(folder, self.data("ConfigMap", name))
            case {"secret": {"secretName": name, "items": items}}:
                data = self.data("Secret", name)
                return _projected(folder, {item["path"]: data[item["key"]] for item in items})
            case {"persistentVolumeClaim": {"claimName": name}}:
                self.resources.named("PersistentVolumeClaim", name)
                folder = self._folder / name
            case _:
                assert "emptyDir" in volume
        assert not mount.get("readOnly")
        folder.mkdir(exist_ok=True)
        return folder


def _under_mounts(word, mounts):
    """The root file system is read-only and holds no settings, so every path needs a mount."""
    if not (found := re.fullmatch(r"(--[\w-]+=)?(/.*)", word)):
        return word
    flag, path = found[1] or "", Path(found[2])
    (mount,) = filter(path.is_relative_to, mounts)
    return f"{flag}{mounts[mount] / path.relative_to(mount)}"


def _projected(folder, files):
    """As a kubelet does it: links into a hidden folder, so that each file has several paths."""
    (folder / "..version").mkdir(parents=True)
    (folder / "..data").symlink_to("..version")
    for name, text in files.items():
        (folder / "..data" / name).write_text(text)
        (folder / name).symlink_to(f"..data/{name}")
    return folder
