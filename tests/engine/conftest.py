"""Each way into the engine, as a function from URLs and options to rows."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import crawlrules

HERE = Path(__file__).parent
COMMAND = HERE.parents[1] / "target/release/crawlrules"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


def python(urls, **options):
    return [
        {"outcome": "unknown", "status": None, "attempts": 0, "reason": str(result)}
        if isinstance(result, Exception)
        else result.to_dict()
        for result in crawlrules.inspect_many(urls, **options)
    ]


def node(urls, **options):
    asked = json.dumps({"urls": urls, **options})
    return json.loads(subprocess.check_output(["node", HERE / "inspect_many.mjs"], input=asked, text=True))


def command(urls, **options):
    flags = [f"--{name}={value}" for name, value in ({"concurrency": 8} | options).items()]
    words = [COMMAND, "check", "--urls=-", "--format=json", *flags]
    return json.loads(subprocess.check_output(words, input="\n".join(urls), text=True))["records"]


@pytest.fixture(params=[python, node, command])
def check(request):
    return request.param


@pytest.fixture(name="node")
def node_fixture():
    return node


@pytest.fixture(name="python")
def python_fixture():
    return python


@pytest.fixture
def binary():
    return COMMAND
