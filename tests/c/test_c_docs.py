"""Each C and C++ block in the manual is a whole program. A text block straight after it is what it prints."""

import re

import pytest
from c_toolchain import ROOT, SANITIZERS, build, run

BLOCK = re.compile(r"^```(c|cpp)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
SAMPLES = [
    pytest.param(*block.groups(), id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for number, block in enumerate(BLOCK.finditer(page.read_text()), 1)
]


def test_samples_are_found_in_both_languages():
    assert {sample.values[0] for sample in SAMPLES} == {"c", "cpp"}


@pytest.mark.parametrize(("language", "code", "output"), SAMPLES)
def test_sample(language, code, output, c_prefix, tmp_path):
    source = tmp_path / f"sample.{language}"
    source.write_text(code)
    printed = run(build(source, tmp_path, c_prefix, *SANITIZERS)).stdout
    assert output is None or printed == output
