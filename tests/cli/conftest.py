import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def binary():
    return os.environ.get("CRAWLRULES_BIN", str(Path(__file__).parents[2] / "target/release/crawlrules"))
