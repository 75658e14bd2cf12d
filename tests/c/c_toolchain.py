"""Compiling and running C and C++ against the libraries in target/release."""

import os
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
COMPILERS = {".c": ["cc", "-std=c11"], ".cpp": ["c++", "-std=c++17"]}


def run(*command, env=None, status=0, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=300, env=os.environ | (env or {}), **options
    )
    assert done.returncode == status, f"{command[:8]}\n{done.stdout}\n{done.stderr}"
    return done


def install(*variables):
    # `true` stands in for cargo, so that every test sees the one build.
    run("make", "-f", "bindings-c/install.mk", "install", "CARGO=true", *variables, cwd=ROOT)


def pkg_config(prefix, *arguments):
    found = run("pkg-config", *arguments, env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    return shlex.split(found.stdout)


def build(source, folder, prefix, *flags, package="crawlrules"):
    program = folder / source.stem
    library = [*pkg_config(prefix, "--cflags", "--libs", package), f"-Wl,-rpath,{prefix}/lib"]
    run(*COMPILERS[source.suffix], *WARNINGS, *flags, source, *library, "-o", program, cwd=folder)
    return program


def cmake_build(source, folder, prefix, *flags):
    options = " ".join([*WARNINGS, *flags])
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={options}", f"-DCMAKE_CXX_FLAGS={options}"]
    run("cmake", "-S", source, "-B", folder, "--no-warn-unused-cli", *settings)
    run("cmake", "--build", folder, "--parallel", "2")
