import os
import shutil
import subprocess

import pytest

from tests.support import ROOT, tool


@pytest.fixture(scope="session")
def javascript():
    tool("node")
    if not (ROOT / "clients/javascript/node_modules").exists():
        pytest.skip("run `npm install` in clients/javascript")
    return ROOT / "clients/javascript"


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """Builds a project in a copy of clients/csharp, and returns the command that runs
    it.
    """
    program, folder = tool("dotnet"), tmp_path_factory.mktemp("csharp")
    for source in (ROOT / "clients/csharp", ROOT / "tests/clients/unity"):
        shutil.copytree(
            source,
            folder,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("bin", "obj"),
        )
    quiet = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    env = (
        os.environ
        | quiet
        | {
            "DOTNET_CLI_HOME": str(folder),
            "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        }
    )

    def build(project):
        command = [
            program,
            "build",
            project,
            "-o",
            "out",
            "-warnaserror",
            "--disable-build-servers",
        ]
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [program, folder / "out" / f"{project}.dll"]

    return build
