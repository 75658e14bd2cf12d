import json
import subprocess
from pathlib import Path

VECTORS = Path(__file__).parents[1] / "vectors"


def test_the_shared_vectors_hold_under_address_sanitizer(sanitized_c):
    files = sorted(VECTORS.glob("*.json"))
    cases = sum(len(json.loads(file.read_bytes())) for file in files)
    run = subprocess.run(
        [sanitized_c("vectors.c", "-ljansson"), *files], cwd=VECTORS, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr, run.returncode) == (f"{cases} passed, 0 failed\n", "", 0)
