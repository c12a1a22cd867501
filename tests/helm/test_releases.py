"""Install, upgrade and rollback, with hooks on, against a real API server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helm.chart import (
    CHART,
    EVERY_OPTION,
    PRODUCTION,
    Resources,
    container,
    helm,
    production_secrets,
    render,
)
from tests.helm.local_pods import LocalPods
from tests.support.kubernetes import Namespace, api_server, wait_for

pytestmark = pytest.mark.slow

MODELS = {"models": {"models": [{"name": "agent"}]}}
WHEN = "2026-01-01T00:00:00Z"


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as path:
        yield path


@pytest.fixture
def release(kubeconfig, tmp_path):
    return Release(Namespace(kubeconfig), tmp_path)


class Release:
    def __init__(self, namespace, folder):
        self.namespace = namespace
        self._folder = folder

    def helm(self, action, *arguments, **options):
        scope = f"--namespace={self.namespace.name}"
        return helm(*action.split(), "eval", *arguments, scope, env=self.namespace.env, **options)

    def helm_with_hook(self, kind, play, *arguments, **options):
        """Helm waits for the hook, so `play` stands in for the cluster meanwhile."""
        with ThreadPoolExecutor() as pool:
            running = pool.submit(self.helm, *arguments, "--timeout=120s", **options)
            hooks = wait_for(lambda: running.done() or self.namespace.get(kind), "the hook")
            assert not running.done(), running.result()
            play(*hooks)
            return running.result()

    def migrate(self, job):
        """With only the Secrets and ConfigMaps that exist at this moment."""
        with LocalPods([job, *self.namespace.get("secrets,configmaps")], self._folder) as pods:
            process = pods.start("migrate")
            passed = process.wait(120) == 0
        endings = ("SuccessCriteriaMet", "Complete") if passed else ("FailureTarget", "Failed")
        status = {"startTime": WHEN, "conditions": [{"type": t, "status": "True"} for t in endings]}
        counts = {"succeeded": 1, "completionTime": WHEN} if passed else {"failed": 1}
        self.namespace.set_status(job, status | counts)

    def deployments(self):
        found = Resources(self.namespace.get("deployments")).of("Deployment")
        return {name: deployment["spec"] for name, deployment in found.items()}

    def token(self):
        secrets = Resources(self.namespace.get("secrets"))
        return secrets.named("Secret", "eval-vitascope-token")["data"]["token"]

    def claims(self):
        claims = [claim["metadata"] for claim in self.namespace.get("persistentvolumeclaims")]
        return [claim["uid"] for claim in claims if "deletionTimestamp" not in claim]


def test_the_default_release_keeps_its_token_and_its_volume(release):
    notes = release.helm("install", CHART)
    assert f"eval-vitascope-orchestrator.{release.namespace.name}.svc:50050" in notes
    installed, token, (claim,) = release.deployments(), release.token(), release.claims()
    assert token not in release.helm("get values", "--all")

    def succeed(pod):
        release.namespace.set_status(pod, {"phase": "Succeeded"})

    assert "Succeeded" in release.helm_with_hook("pods", succeed, "test")

    release.helm("upgrade", CHART, values=MODELS)
    changed = {name for name, spec in release.deployments().items() if spec != installed[name]}
    assert changed == {"orchestrator", "user-sim", "judge"}
    assert release.token() == token

    release.helm("rollback")
    assert (release.deployments(), release.token()) == (installed, token)

    as_our_own = "--set=token.existingSecret=eval-vitascope-token"
    assert "would now delete it" in release.helm("upgrade", CHART, as_our_own, succeeds=False)
    assert release.token() == token

    release.helm("uninstall")
    assert (release.deployments(), release.claims()) == ({}, [claim])
    release.helm("install", CHART)
    assert release.claims() == [claim]


def test_deleting_the_token_gives_every_pod_a_new_one(release):
    release.helm("install", CHART)
    installed, token = release.deployments(), release.token()
    release.namespace.kubectl("delete", "secret", "eval-vitascope-token")
    release.helm("upgrade", CHART)
    assert release.token() != token
    assert all(release.deployments()[name] != spec for name, spec in installed.items())


def test_the_production_release_migrates_first(release, tmp_path, postgres_url):
    import psycopg

    release.namespace.create(production_secrets(tmp_path, postgres_url))

    def migrate_first(job):
        assert not release.deployments()
        release.migrate(job)

    release.helm_with_hook("jobs", migrate_first, "install", CHART, PRODUCTION)
    with psycopg.connect(postgres_url) as database:
        assert database.execute("SELECT count(*) FROM trials").fetchone() == (0,)
    assert release.deployments()["worker"]["replicas"] == 3
    assert not release.claims()

    # As its autoscaler would.
    release.namespace.kubectl("scale", "deployment/eval-vitascope-world", "--replicas=5")
    installed = release.deployments()
    release.helm_with_hook(
        "jobs", release.migrate, "upgrade", CHART, PRODUCTION, values=EVERY_OPTION
    )
    assert release.deployments()["world"]["replicas"] == 5
    assert len(release.namespace.get("cronjobs")) == 1

    release.helm("rollback")
    assert release.deployments() == installed
    assert not release.namespace.get("cronjobs,jobs,configmaps")


def test_a_move_to_postgres_can_be_rolled_back(release, tmp_path, postgres_url):
    release.namespace.create(production_secrets(tmp_path, postgres_url))
    release.helm("install", CHART, "--set=store.sqlite.size=50Gi,store.sqlite.storageClass=fast")
    installed, claims = release.deployments(), release.claims()
    release.helm_with_hook("jobs", release.migrate, "upgrade", CHART, PRODUCTION)
    assert "worker" in release.deployments()
    release.helm("rollback")
    assert (release.deployments(), release.claims()) == (installed, claims)


def test_a_failed_migration_leaves_the_old_pods(release, tmp_path, postgres_url):
    release.namespace.create(production_secrets(tmp_path, f"{postgres_url}_misspelt"))
    release.helm("install", CHART)
    installed = release.deployments()
    complaint = release.helm_with_hook(
        "jobs", release.migrate, "upgrade", CHART, PRODUCTION, succeeds=False
    )
    assert "pre-upgrade" in complaint
    assert release.deployments() == installed
    assert len(release.namespace.get("jobs")) == 1


@pytest.mark.parametrize("flags", [(), (PRODUCTION,)], ids=["default", "production"])
def test_every_pod_is_admitted_at_the_restricted_level(kubeconfig, flags):
    namespace = Namespace(kubeconfig)
    namespace.kubectl("create", "serviceaccount", EVERY_OPTION["defaults"]["serviceAccountName"])
    pods = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": pod["spec"]}
        for name, pod in render(*flags, values=EVERY_OPTION).pods.items()
    ]
    created = namespace.create(pods, "--dry-run=server", "--output=name").split()
    assert created == [f"pod/{pod['metadata']['name']}" for pod in pods]

    del container(pods[0])["securityContext"]
    assert "violates PodSecurity" in namespace.create(pods[:1], "--dry-run=server", status=1)
