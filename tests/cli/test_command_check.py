"""`crawlrules check` gives the verdicts that every fetcher must give on the shared loopback site."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SITE_FOLDER = Path(__file__).parents[1] / "site"
sys.path.insert(0, str(SITE_FOLDER))
from server import Site  # noqa: E402

EXPECTED = json.loads((SITE_FOLDER / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def origins():
    with Site() as site:
        yield site.origins


def check(binary, url):
    command = [binary, "check", url, "--timeout", "1", "--format", "json"]
    return json.loads(subprocess.check_output(command))["records"][0]


@pytest.mark.parametrize("case", EXPECTED["verdicts"] + EXPECTED["faults"], ids=lambda case: case["url"])
def test_scripted_url(binary, origins, case):
    expected = {
        name: value.format(**origins) if name.endswith("url") else value for name, value in case.items()
    }
    record = check(binary, expected.pop("url"))
    assert {name: record[name] for name in expected} == expected
