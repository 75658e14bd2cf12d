import gzip
import zlib

import pytest

from crawlrules._body import Body

TEXT = b"High water comes twice a day. " * 40
GZIP = gzip.compress(TEXT)


def decode(coding, data, size, limit=10_000):
    body = Body(limit, [(b"Content-Encoding", coding)])
    for start in range(0, len(data), size):
        body.feed(data[start : start + size])
    body.finish()
    return body.data


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize(
    ("coding", "data", "expected"),
    [
        (b"GZip", GZIP, TEXT),
        (b"gzip", GZIP + GZIP, TEXT + TEXT),
        (b"gzip", GZIP + b"\0\0\0\n", TEXT),
        (b"gzip", b"", b""),
        (b"identity, x-gzip", GZIP, TEXT),
        (b"deflate", zlib.compress(TEXT), TEXT),
        (b"deflate", zlib.compress(TEXT, wbits=-15), TEXT),
        (b"UTF-8", TEXT, TEXT),
    ],
    ids=range(8),
)
def test_a_whole_body_is_decoded_up_to_the_limit(coding, data, expected, size):
    assert decode(coding, data, size) == expected
    assert decode(coding, data, size, limit=100) == expected[:100]


@pytest.mark.parametrize(
    ("coding", "data"),
    [(b"gzip", GZIP[:1]), (b"gzip", GZIP[:-1]), (b"gzip", TEXT), (b"br", TEXT), (b"gzip, gzip", GZIP)],
    ids=range(5),
)
def test_any_other_is_an_error(coding, data):
    with pytest.raises(zlib.error):
        decode(coding, data, 7)
