"""A program built against an earlier header with the same ABI number keeps working."""

import re
import sys

import pytest
from c_toolchain import HERE, ROOT, build, run

HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/crawlrules.h").read_text(), flags=re.S)


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the pinned layout is for 64 bits")
def test_no_struct_changes_its_size_or_moves_a_field(c_prefix, tmp_path):
    """layout.txt is the promise. Add new structs and fields to it, and change no number."""
    lines = []
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADER, re.S):
        lines.append(f'printf("{name} %zu", sizeof({name}));')
        for field in re.findall(r"(\w+);", body):
            lines.append(f'printf(" {field}@%zu", offsetof({name}, {field}));')
        lines.append('puts("");')
    source = tmp_path / "layout.c"
    source.write_text(f"#include <crawlrules.h>\n#include <stdio.h>\nint main(void) {{{''.join(lines)}}}\n")
    found = run(build(source, tmp_path, c_prefix)).stdout
    assert sorted(found.splitlines()) == sorted((HERE / "layout.txt").read_text().splitlines())
