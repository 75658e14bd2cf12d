"""The installed prefix serves C and C++ programs outside the checkout."""

import re
import shutil
import tomllib

import pytest
from c_toolchain import HERE, ROOT, build, cmake_build, pkg_config, run

VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
MAJOR, MINOR, PATCH = map(int, VERSION.split("."))
PACKAGES = {"shared": "crawlrules", "static": "crawlrules-static"}
NEEDED = {"shared": ["libcrawlrules.so.1"], "static": []}

each_language = pytest.mark.parametrize("language", ["c", "cpp"])
each_linkage = pytest.mark.parametrize("linkage", PACKAGES)


@pytest.fixture(scope="module")
def consumer(tmp_path_factory):
    return shutil.copytree(HERE / "consumer", tmp_path_factory.mktemp("outside") / "consumer")


@pytest.fixture(scope="module")
def built_by_cmake(consumer, c_prefix):
    cmake_build(consumer, consumer / "build", c_prefix)
    return consumer / "build"


def check(program, linkage):
    assert run(program).stdout == f"{VERSION} blocked\n"
    assert (
        re.findall(r"NEEDED.*\[(.*crawlrules.*)\]", run("readelf", "-d", program).stdout) == NEEDED[linkage]
    )


@each_language
@each_linkage
def test_pkg_config(language, linkage, consumer, c_prefix, tmp_path):
    check(build(consumer / f"main.{language}", tmp_path, c_prefix, package=PACKAGES[linkage]), linkage)
    assert pkg_config(c_prefix, "--modversion", PACKAGES[linkage]) == [VERSION]


@each_language
@each_linkage
def test_cmake(language, linkage, built_by_cmake):
    check(built_by_cmake / f"{language}_{linkage}", linkage)


@pytest.mark.parametrize(
    ("wanted", "status"),
    [
        (f"{MAJOR}.{MINOR}", 0),
        (f"{VERSION} EXACT", 0),
        (f"0...{VERSION}", 0),
        (f"0...<{VERSION}", 1),
        (f"{MAJOR}.{MINOR}.{PATCH + 1}", 1),
        ("0.0", 1),
    ],
)
def test_cmake_holds_the_package_to_the_version_asked_for(wanted, status, c_prefix, tmp_path):
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(asks NONE)"]
    (tmp_path / "CMakeLists.txt").write_text(
        "\n".join([*lines, f"find_package(crawlrules {wanted} REQUIRED)"])
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={c_prefix}", status=status)


def test_the_shared_library_exports_the_header_and_nothing_else(c_prefix):
    declared = re.findall(r"\b(crawlrules_\w+)\(", (c_prefix / "include/crawlrules.h").read_text())
    exported = run("nm", "-D", "--defined-only", "--format=just-symbols", c_prefix / "lib/libcrawlrules.so")
    assert set(exported.stdout.split()) == set(declared)
