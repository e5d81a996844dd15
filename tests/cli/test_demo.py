import os
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, Server, output, run_process, steps_in, tool


def shell(*command, cwd):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.slow
def test_it_ends_by_itself_even_with_64_disks(tmp_path):
    done = run_process("demo", "--disks", 64, cwd=tmp_path)
    (recording,) = (tmp_path / "recordings").iterdir()
    assert (done.returncode, done.stdout.count("\n")) == (0, 12_000)
    assert output("replay", recording, "--rate", 0) == done.stdout


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("way", ["wheel", "git"])
@pytest.mark.posix
def test_a_fresh_install_outside_the_checkout_runs_the_demo(way, tmp_path):
    source = tmp_path / "source"
    for name in ("hanoi_stream", "clients/javascript", "recordings"):
        ignore = shutil.ignore_patterns("node_modules", ".sessions")
        shutil.copytree(ROOT / name, source / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if way == "wheel":
        shell(*pip, "wheel", "--no-deps", source, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = [
            tool("git"),
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "-c",
            "commit.gpgsign=false",
        ]
        for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
            shell(*git, *step, cwd=source)
        package = f"git+{source.as_uri()}"
    shell(sys.executable, "-m", "venv", "--without-pip", "fresh", cwd=tmp_path)
    shell(
        *pip,
        "--python",
        "fresh/bin/python",
        "install",
        "--no-compile",
        package,
        cwd=tmp_path,
    )
    shutil.rmtree(source)

    program = tmp_path / "fresh/bin/hanoi-stream"
    demo = shell(
        "env", f"PATH={os.defpath}", program, "demo", "--disks", 3, cwd=tmp_path
    )
    assert demo.stdout == output("solve", "--disks", 3)
    replay = shlex.split(demo.stderr.splitlines()[-1].removeprefix("Replay it with: "))
    assert replay[0] == str(program)
    assert shell(*replay, "--rate", 0, cwd=tmp_path).stdout == demo.stdout
    assert list(tmp_path.glob("fresh/lib/*/site-packages/hanoi_stream/py.typed"))
    with Server(folder=tmp_path / "empty", program=[program], cwd=tmp_path) as server:
        for path in ("/", "/player/player.js", "/client/hanoi.mjs"):
            assert server.get(path).status == 200
        assert steps_in(server.events("/recordings/sample-3-disks?rate=0"))[-1] == 7
