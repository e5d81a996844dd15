import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"a skip fails in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def serve(tmp_path):
    """Starts server processes, by default on a free port with `tmp_path` as their folder."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(Server(*args, **{"folder": tmp_path, **options}))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for the tests that leave no mark on it. It holds the sample recordings."""
    with Server("--disks", 3, folder=tmp_path_factory.mktemp("server")) as running:
        running.add_samples()
        yield running
