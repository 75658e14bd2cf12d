"""The core's body reader, against bodies that other libraries have compressed."""

import gzip
import random
import zlib

import brotli
import pytest
from backports import zstd

import crawlrules

TEXT = b"High water comes twice a day. " * 40
GZIP, BROTLI, ZSTD = gzip.compress(TEXT), brotli.compress(TEXT), zstd.compress(TEXT)
DEFLATE, RAW_DEFLATE = zlib.compress(TEXT), zlib.compress(TEXT, wbits=-15)
LIMIT = 2 << 20
COMPRESSORS = {"gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstd.compress}
COMPRESSORS["br"] = lambda data: brotli.compress(data, quality=1)


def reader(coding, kind="page", **options):
    visit = crawlrules.Crawler().visit("https://example.com/")
    visit.next(0)
    if kind == "page":
        visit.respond(0, 404)
        visit.next(0)
    return visit.body_reader({"Content-Encoding": coding}, **options)


def read(reading, data, size=7):
    """The body, the error, and how much was taken."""
    taken = 0
    while taken < len(data) and reading.feed(data[taken : (taken := taken + size)]):
        pass
    return *reading.finish(), taken


@pytest.mark.parametrize(
    ("coding", "data", "expected"),
    [
        ("GZip", GZIP + GZIP, TEXT + TEXT),
        ("gzip", GZIP + b"\0\0\0\n", TEXT),
        ("gzip", DEFLATE, TEXT),
        ("gzip", b"", b""),
        ("identity, x-gzip", GZIP, TEXT),
        ("deflate", GZIP, TEXT),
        ("deflate", RAW_DEFLATE + b"\n", TEXT),
        ("BR", BROTLI, TEXT),
        ("zstd", b"\x50\x2a\x4d\x18\x01\0\0\0x" + ZSTD + ZSTD, TEXT + TEXT),
        ("br,gzip , zstd", zstd.compress(gzip.compress(BROTLI)), TEXT),
        ("UTF-8", TEXT, TEXT),
        ("UTF-8, gzip", GZIP, TEXT),
        ("gzip, UTF-8", GZIP, TEXT),
    ],
    ids=range(13),
)
def test_a_whole_body_is_decoded(coding, data, expected):
    assert read(reader(coding), data)[:2] == (expected, None)


@pytest.mark.parametrize(
    ("coding", "data"),
    [("gzip", GZIP), ("deflate", DEFLATE), ("deflate", RAW_DEFLATE), ("br", BROTLI), ("zstd", ZSTD)],
    ids=range(5),
)
def test_every_cut_is_a_failure(coding, data):
    assert {read(reader(coding), data[:end])[1] for end in range(1, len(data))} == {"decoding"}


@pytest.mark.parametrize(
    ("coding", "data"),
    [
        ("gzip", TEXT),
        ("br", TEXT),
        ("zstd", TEXT),
        ("gzip, gzip", GZIP),
        ("compress", GZIP),
        ("gzip," * 6, GZIP),
    ],
    ids=range(6),
)
def test_a_body_that_is_not_what_it_says_is_a_failure(coding, data):
    assert read(reader(coding), data)[1] == "decoding"


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_reading_stops_soon_after_the_limit_however_well_the_body_shrinks(coding):
    noise = random.Random(1).randbytes(6 * LIMIT)
    for plain, most in [
        (noise, 2.5 * LIMIT),
        (noise.hex().encode(), 2.5 * LIMIT),
        (bytes(40 * LIMIT), LIMIT),
    ]:
        body, error, taken = read(reader(coding), COMPRESSORS[coding](plain), 16_384)
        assert (body == plain[:LIMIT], error) == (True, None) and taken < most


def test_robots_txt_fails_closed():
    assert read(reader("", "robots"), GZIP)[:2] == (TEXT, None)
    assert read(reader("gzip", "robots", decoded=True), TEXT)[1] == "decoding"
    assert read(reader("zstd", "robots", decoded=True), ZSTD)[:2] == (TEXT, None)
    assert read(reader("gzip", decoded=True), TEXT)[:2] == (TEXT, None)
