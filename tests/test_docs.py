"""Runs the manual's Python, JavaScript and shell samples, and the quick-start examples.

tests/c/test_c_docs.py runs the C and C++ samples, and the doctests of site/ the Rust ones.
"""

import functools
import http.server
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def example_site():
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT / "examples/site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{page.name}-{language}")
        for page in PAGES
        for language in ("python", "js", "sh")
        if samples(page, language)
    ],
)
def test_samples_run(page, language, example_site, tmp_path):
    """A page's samples run in order as one program. `print(...)  # text` must print that text."""
    program = "\n".join(samples(page, language)).replace("https://example.com", example_site)
    for name in ("examples", "include"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/crawlrules").symlink_to(ROOT)
    runner, name = {
        "python": ([sys.executable], "sample.py"),
        "js": (["node"], "sample.mjs"),
        "sh": (["sh", "-e"], "sample.sh"),
    }[language]
    (tmp_path / name).write_text(program)
    path = os.pathsep.join([str(ROOT / "target/release"), os.environ["PATH"]])
    run = subprocess.run(
        [*runner, name], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    promised = re.findall(r"^\s*(?:print\(.*\)  #|console\.log\(.*\); //) (.*)$", program, re.MULTILINE)
    assert [line for line in promised if line not in run.stdout.splitlines()] == [], run.stdout


@pytest.mark.parametrize("language", ["python", "node", "c"])
def test_the_quick_start_examples_print_what_the_readme_shows(language, sanitized_c):
    folder = ROOT / "examples/quickstart"
    commands = {"python": [sys.executable, folder / "visit.py"], "node": ["node", folder / "visit.mjs"]}
    command = commands.get(language) or [sanitized_c(folder / "visit.c")]
    printed = subprocess.check_output([*command, ROOT / "examples/site"], text=True)
    assert printed in samples(ROOT / "README.md", "text")
