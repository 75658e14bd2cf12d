"""Every way to install, outside the checkout, followed by the main job. Git URLs install HEAD."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
JOBS = Path(__file__).parent / "jobs"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
# Each job prints the version, then the outcomes of a disallowed URL and of one that answers 503.
EXPECTED = [VERSION, "blocked", "server_error"]
INHERITED = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV")
}
# Installs share their compiled dependencies, and skip the optimiser.
ENVIRONMENT = INHERITED | {
    "CARGO_TARGET_DIR": str(ROOT / "target/installs"),
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "256",
    "MATURIN_PEP517_USE_BASE_PYTHON": "true",
}


def run(*command, cwd, exit_code=0, **variables):
    result = subprocess.run(command, cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True)
    assert result.returncode == exit_code, result.stdout + result.stderr
    return result.stdout


def forget_our_crates():
    """Archives have old dates, so cargo would take another install's build of them as fresh."""
    run("cargo", "clean", "--release", "-p", "crawlrules-core", cwd=ROOT)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree, without anything built."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@pytest.fixture
def project(tmp_path):
    """A user's folder, holding the main job in each language."""
    forget_our_crates()
    return shutil.copytree(JOBS, tmp_path / "project")


def pip_install(project, requirement, **variables):
    """Installs into a new virtual environment, and returns the folder of its programs."""
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=project)
    programs = project / "env/bin"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        programs / "python",
        "install",
        requirement,
        cwd=project,
        **variables,
    )
    return programs


def built_wheel(folder, into):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", into, folder, cwd=into)
    [wheel] = into.glob("*.whl")
    assert wheel.name.split("-")[1] == VERSION
    return wheel


def assert_python_works(programs, project):
    assert run(programs / "python", "job.py", cwd=project).split() == EXPECTED
    assert_command_works(programs / "crawlrules", project)


def test_pip_from_the_wheel(source, project):
    assert_python_works(pip_install(project, built_wheel(source, project), PATH=""), project)


def test_pip_from_the_sdist(source, project):
    run(sys.executable, "-m", "maturin", "sdist", "--out", project, cwd=source)
    assert_python_works(pip_install(project, project / f"crawlrules-{VERSION}.tar.gz"), project)


def test_pip_from_git(project):
    assert_python_works(pip_install(project, f"git+{ROOT.as_uri()}"), project)


@pytest.fixture(scope="module")
def tarball(source):
    forget_our_crates()
    run("npm", "ci", "--ignore-scripts", "--no-audit", cwd=source)
    run("npm", "pack", cwd=source)
    return source / f"crawlrules-{VERSION}.tgz"


def assert_node_works(project, package, **variables):
    (project / "package.json").write_text('{"private": true}')
    run("npm", "install", "--no-audit", package, cwd=project, **variables)
    for job in ("job.cjs", "job.mjs"):
        assert run("node", job, cwd=project).split() == EXPECTED


def test_npm_from_the_tarball_with_no_rust(source, tarball, project):
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("cargo", path=folder))
    assert_node_works(project, tarball, PATH=path)
    shutil.copy(project / "job.mjs", project / "typed.mts")
    shutil.copy(project / "job.mjs", project / "typed.cts")
    types = ["--typeRoots", source / "node_modules/@types", "--types", "node"]
    strict = ["--strict", "--module", "node20", "typed.mts", "typed.cts"]
    run(source / "node_modules/.bin/tsc", *types, *strict, cwd=project)
    for job in ("typed.mjs", "typed.cjs"):
        assert run("node", job, cwd=project).split() == EXPECTED


def test_npm_builds_from_source_when_no_binary_loads(tarball, project):
    run("tar", "xzf", tarball, cwd=project)
    [binary] = (project / "package/bindings-node/prebuilt").iterdir()
    binary.write_text("built for another system")
    run("tar", "czf", "foreign.tgz", "package", cwd=project)
    assert_node_works(project, "./foreign.tgz")


def test_npm_from_git(project):
    assert_node_works(project, f"git+{ROOT.as_uri()}")


def test_cargo_with_the_core_from_git(project):
    run("cargo", "init", "--name", "job", "--vcs", "none", cwd=project)
    shutil.copy(ROOT / "Cargo.lock", project)
    run("cargo", "add", "crawlrules-core", "--git", ROOT.as_uri(), cwd=project)
    assert run("cargo", "run", "--release", cwd=project).split() == EXPECTED


def assert_command_works(command, project):
    assert run(command, "--version", cwd=project).split() == ["crawlrules", VERSION]
    assert '"server_error"' in run(command, "status", "503", "--format", "json", cwd=project)
    (project / "robots.txt").write_text("User-agent: *\nDisallow: /cart")
    assert "Disallow: /cart" in run(
        command, "robots", "test", "robots.txt", "/cart", cwd=project, exit_code=1
    )


def test_cargo_install_of_the_command(source, project):
    run("cargo", "install", "--locked", "--path", source / "cli", "--root", project, cwd=project)
    assert_command_works(project / "bin/crawlrules", project)


def test_every_version_is_the_workspaces():
    packages = json.loads(run("cargo", "metadata", "--no-deps", "--format-version=1", cwd=ROOT))["packages"]
    packages += [json.loads((ROOT / name).read_text()) for name in ("package.json", "package-lock.json")]
    assert {package["version"] for package in packages} == {VERSION}
    assert f'#define CRAWLRULES_VERSION "{VERSION}"' in (ROOT / "include/crawlrules.h").read_text()
