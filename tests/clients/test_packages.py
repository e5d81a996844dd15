"""The C# client as a package, for NuGet and for Unity."""

import json
import os
import re
import shutil
import tomllib

import pytest

from tests.support import ROOT, execute, tool

CSHARP = ROOT / "clients/csharp"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  </PropertyGroup>
</Project>"""


def test_every_package_has_the_projects_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    for folder in (CSHARP, ROOT / "clients/javascript"):
        assert json.loads((folder / "package.json").read_text())["version"] == version
    assert f"<Version>{version}<" in (CSHARP / "HanoiStream.csproj").read_text()


def test_each_file_has_the_meta_file_without_which_unity_ignores_it():
    paths = {p for p in CSHARP.rglob("*") if not {"bin", "obj"} & set(p.parts)}
    metas = {path for path in paths if path.suffix == ".meta"}
    assert {meta.with_suffix("") for meta in metas} == paths - metas
    guids = {re.search(r"guid: (\w{32})\n", meta.read_text())[1] for meta in metas}
    assert len(guids) == len(metas)


@pytest.mark.slow
def test_a_program_installs_what_dotnet_pack_makes(server, tmp_path):
    env = os.environ | {
        "DOTNET_CLI_HOME": str(tmp_path),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "NUGET_PACKAGES": str(tmp_path / "packages"),
    }

    def dotnet(folder, *args):
        done = execute(tool("dotnet"), *args, cwd=tmp_path / folder, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    shutil.copytree(CSHARP, tmp_path / "client", ignore=shutil.ignore_patterns("obj"))
    dotnet("client", "pack", "-o", tmp_path / "feed", "--disable-build-servers")
    (tmp_path / "app").mkdir()
    (tmp_path / "app/app.csproj").write_text(PROJECT)
    shutil.copy(ROOT / "tests/clients/drivers/Show/Program.cs", tmp_path / "app")
    dotnet("app", "add", "package", "HanoiStream", "--source", tmp_path / "feed")
    dotnet("app", "build", "--no-restore", "-o", "out", "--disable-build-servers")
    printed = dotnet("app", "out/app.dll", f"{server.url}/solve?disks=1")
    assert printed.splitlines() == ["0 1// -", "1 //1 AC"]
