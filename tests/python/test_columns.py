"""Whole columns in each library, against the rules as docs/rules.md states them."""

import array
import decimal
import errno
import http
import math
import socket
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import crawlrules
from crawlrules import Robots, columns

BODY = "User-agent: *\nDisallow: /cart\nAllow: /cart/help\n\nUser-agent: otherbot\nDisallow: /\n"
ROBOTS = Robots(BODY)


def lists(table):
    """Any result as a dictionary of lists, with None for a null."""
    if isinstance(table, pa.Table):
        return table.to_pydict()
    if isinstance(table, pl.DataFrame):
        return table.to_dict(as_series=False)
    return {name: [None if pd.isna(value) else value for value in table[name]] for name in table}


def rows(table, *names):
    return list(zip(*map(lists(table).get, names), strict=True))


def in_chunks(values):
    """With an empty chunk, and chunks that start at an offset."""
    whole = pa.array(values[-1:] * 3 + values)[3:]
    return pa.chunked_array([whole[:2], whole[:0], whole[2:]])


ANY_VALUE = {
    "list": list,
    "generator": iter,
    "numpy objects": lambda values: np.array(values, object),
    "pandas objects": lambda values: pd.Series(values, dtype=object),
    "polars objects": lambda values: pl.Series(values, dtype=pl.Object),
}
ONE_TYPE = {
    "pandas": pd.Series,
    "pandas index": pd.Index,
    "pandas nullable": pd.array,
    "pandas categorical": lambda values: pd.Series(values, dtype="category"),
    "pandas on arrow": lambda values: pd.Series(pd.arrays.ArrowExtensionArray(in_chunks(values))),
    "polars": pl.Series,
    "polars chunks": lambda values: pl.from_arrow(in_chunks(values), rechunk=False),
    "arrow": pa.array,
    "arrow chunks": in_chunks,
    "arrow dictionary": lambda values: in_chunks(values).dictionary_encode(),
    "arrow null in dictionary": lambda values: pa.array(values).dictionary_encode("encode"),
}
TEXT_ONLY = {
    "bytes": lambda values: [None if value is None else value.encode() for value in values],
    "numpy fixed width": lambda values: np.array([value or "" for value in values]),
    "numpy strings": lambda values: np.array(values, np.dtypes.StringDType(na_object=None)),
    "pandas python strings": lambda values: pd.Series(values, dtype="string[python]"),
    "polars categorical": lambda values: pl.Series(values, dtype=pl.Categorical),
    "polars enum": lambda values: pl.Series(values, dtype=pl.Enum(sorted(set(values) - {None}))),
    **{
        f"arrow {kind}": lambda values, kind=kind: pa.array(values, kind)
        for kind in ["large_string", "string_view", "binary", "large_binary", "binary_view"]
    },
}
NUMBERS_ONLY = {
    "doubles": lambda values: array.array("d", [value or math.nan for value in values]),
    "numpy": lambda values: np.array(values, float),
    "numpy big-endian": lambda values: np.array(values, ">f8"),
    "numpy strided": lambda values: np.array(values, float).repeat(2)[::2],
    "numpy masked": lambda values: np.ma.masked_equal([value or 201 for value in values], 201),
    "pandas sparse": lambda values: pd.Series(np.array(values, float), dtype="Sparse[float]"),
    "polars int128": lambda values: pl.Series(values, dtype=pl.Int128),
    "polars decimal": lambda values: pl.Series(values).cast(pl.Decimal(9, 2)),
    **{
        f"arrow {kind}": lambda values, kind=kind: pa.array(values).cast(kind)
        for kind in ["uint16", "int32", "float16", "float32", "float64"]
    },
}


def each(containers):
    return pytest.mark.parametrize("container", containers.values(), ids=containers)


STATUSES = {
    200: ("ok", "eligible", "recover", "none"),
    204: ("soft_404", "remove", "recover", "none"),
    308: ("redirect", "target", "unchanged", "strong"),
    None: ("unknown", None, None, None),
    302: ("redirect", "target", "unchanged", "weak"),
    304: ("not_modified", "unchanged", "recover", "none"),
    404: ("client_error", "remove", "unchanged", "none"),
    429: ("server_error", "keep_for_now", "slow_down", "none"),
    999: ("server_error", "keep_for_now", "slow_down", "none"),
    103: ("informational", "unchanged", "unchanged", "none"),
    1000: ("unknown", None, None, None),
}
EFFECTS = ("outcome", "index", "crawl_rate", "canonical")
ANSWER = ("robots", "robots_line", "robots_reason")


@each(ANY_VALUE | ONE_TYPE | NUMBERS_ONLY)
def test_statuses_as_numbers(container):
    assert rows(columns.classify(container(list(STATUSES))), *EFFECTS) == list(STATUSES.values())


@each(ANY_VALUE | ONE_TYPE | TEXT_ONLY)
def test_statuses_as_text(container):
    texts = [status and str(status) for status in STATUSES]
    assert rows(columns.classify(container(texts)), *EFFECTS) == list(STATUSES.values())


def test_every_field_equals_the_single_verdicts():
    table = columns.classify(range(100, 1000))
    assert table.pop("reason") == [None] * 900
    for name, values in table.items():
        assert values == [getattr(crawlrules.classify(status), name) for status in range(100, 1000)]


@each(ANY_VALUE)
def test_spellings_of_a_status(container):
    spellings = [200.0, "200.0", " 200 ", "200,00", "2.00E+02", b"200", np.int16(200), np.float32(200)]
    spellings += [decimal.Decimal(200), http.HTTPStatus.OK]
    assert lists(columns.classify(container(spellings)))["outcome"] == ["ok"] * len(spellings)


@pytest.mark.parametrize(
    ("reason", "cells"),
    [
        ("missing", [None, math.nan, pd.NA, pd.NaT, "", " ", "-", "NaN"]),
        ("no_response", [0, 0.0, "000"]),
        ("bad_status", [99, -200, 1000, 2**32 + 200, "65736"]),
        ("unrecognised", [200.5, math.inf, "OK", True, object(), [200], "\ud800", b"\xff", 10**400]),
    ],
)
def test_a_row_that_cannot_be_judged_stays(reason, cells):
    expected = [("unknown", reason)] * len(cells) + [("ok", None)]
    assert rows(columns.classify([*cells, 200]), "outcome", "reason") == expected


@each(ANY_VALUE | ONE_TYPE)
def test_a_failure_outranks_a_status(container):
    twisted = "<twisted.python.failure.Failure scrapy.exceptions.DownloadTimeoutError: took too long>"
    cases = [
        (200, "truncated", ("network_error", "truncated", None)),
        (404, "Not Found", ("client_error", None, None)),
        (200, None, ("ok", None, None)),
        (0, "Blocked by Robots.txt", ("blocked", None, None)),
        (0, "DNS Lookup Failed", ("network_error", "dns", None)),
        (None, "ECONNREFUSED", ("network_error", "refused", None)),
        (None, twisted, ("network_error", "timeout", None)),
        (None, "EMFILE", ("unknown", None, "not_the_site")),
        (0, "gremlins", ("unknown", None, "unrecognised")),
    ]
    statuses, errors, expected = map(list, zip(*cases, strict=True))
    table = columns.classify(container(statuses), container(errors))
    assert rows(table, "outcome", "failure", "reason") == expected


@each(ANY_VALUE)
def test_exceptions(container):
    wrapped = RuntimeError("fetch failed")
    wrapped.__cause__ = socket.gaierror(socket.EAI_NONAME, "no such name")
    errors = [ConnectionResetError(), wrapped, OSError(errno.EMFILE, "no handles"), KeyError("bug"), None]
    assert rows(columns.classify(errors=container(errors)), "failure", "reason") == [
        ("reset", None),
        ("dns_not_found", None),
        (None, "not_the_site"),
        (None, "unrecognised"),
        (None, "missing"),
    ]


def test_a_numeric_error_needs_its_domain():
    statuses, codes = np.array([200, 200, 0]), np.array([0, 18, 47])
    with_domain = columns.classify(statuses, codes, domain="curl")
    assert list(with_domain["outcome"]) == ["ok", "network_error", "redirect_error"]
    assert list(columns.classify(statuses, codes)["reason"]) == [None, *["code_without_domain"] * 2]


def test_a_logs_pseudo_statuses():
    assert columns.classify([444, 499, 404])["outcome"] == ["client_error"] * 3
    assert columns.classify([444, 499, 404], from_log=True)["failure"] == ["empty_reply", "timeout", None]


URLS = {
    "https://example.com/": ("allowed", None, None),
    "https://example.com/cart/é": ("blocked", 2, None),
    None: ("unknown", None, "missing"),
    "/cart/help": ("allowed", 3, None),
    "HTTP://other.example/a/../cart": ("blocked", 2, None),
    "example.com/cart": ("unknown", None, "missing_scheme"),
    "mailto:a@example.com": ("unknown", None, "bad_url"),
    "/" + "a" * 16 * 1024: ("unknown", None, "too_long"),
}


@each(ANY_VALUE | ONE_TYPE | TEXT_ONLY)
def test_urls(container):
    assert rows(columns.check(container(list(URLS)), ROBOTS), *ANSWER) == list(URLS.values())


def test_cells_that_are_not_urls():
    reasons = ["not_text", "not_text", "missing", "missing"]
    assert columns.check([7, "/\ud800", math.nan, ""], ROBOTS)["robots_reason"] == reasons
    assert lists(columns.check(pa.array([True, None]), ROBOTS))["robots_reason"] == ["not_text", "missing"]


def test_each_origin_has_its_own_file():
    files = {
        "https://example.com": BODY,
        "http://example.com:8080/robots.txt": b"User-agent: *\nDisallow: /",
        "https://bücher.example": Robots(BODY, "otherbot"),
        "https://empty.example": "",
        "https://unfetched.example": None,
    }
    no_file = ("unknown", None, "no_robots")
    cases = {
        "https://example.com/cart": ("blocked", 2, None),
        "https://EXAMPLE.com:443/cart/help": ("allowed", 3, None),
        "https://user:pw@example.com/cart": ("blocked", 2, None),
        "https://example.com": ("allowed", None, None),
        "https://example.com?next=/cart": ("allowed", None, None),
        "http://example.com:8080/x": ("blocked", 2, None),
        "https://xn--bcher-kva.example/x": ("blocked", 6, None),
        "https://empty.example/cart": ("allowed", None, None),
        "https:///example.com/cart": ("blocked", 2, None),
        "https:///empty.example/cart": ("allowed", None, None),
        "http://example.com/cart": no_file,
        "https://www.example.com/cart": no_file,
        "https://example.com@other.example/cart": no_file,
        "https://example.com/": ("allowed", None, None),
        "https://example.com.test/cart": no_file,
        "https://unfetched.example/": no_file,
        "/cart": ("unknown", None, "missing_scheme"),
    }
    urls = [url for url in cases for _ in range(4)] + list(cases)
    assert rows(columns.check(urls, files), *ANSWER) == [cases[url] for url in urls]


def test_bodies_are_compiled_for_the_agent_and_profile():
    urls, files = ["https://example.com/x", "https://example.com/robots.txt"], {"https://example.com": BODY}
    assert columns.check(urls, files, agent="otherbot")["robots"] == ["blocked", "allowed"]
    assert columns.check(urls, files, agent="otherbot", profile="google")["robots"] == ["blocked"] * 2


def test_a_long_column_keeps_its_order():
    robots = Robots("User-agent: *\n" + "".join(f"Disallow: /{number}$\n" for number in range(1000)))
    numbers = np.random.default_rng(1).integers(1000, size=150_000)
    assert columns.check([f"/{number}" for number in numbers], robots)["robots_line"] == list(numbers + 2)


def test_pandas_keeps_its_index():
    index = pd.MultiIndex.from_tuples([("b", 1), ("a", 2), ("b", 1)], names=["site", "row"])
    pd.testing.assert_index_equal(columns.classify(pd.Series([200, 404, 500], index)).index, index)
    pd.testing.assert_index_equal(columns.check(pd.Series(["/", "/a", "/b"], index), ROBOTS).index, index)


@pytest.mark.parametrize(
    ("container", "kind", "types", "is_categorical"),
    [
        (pd.Series, pd.DataFrame, lambda table: list(table.dtypes), lambda kind: kind == "category"),
        (pl.Series, pl.DataFrame, lambda table: table.dtypes, lambda kind: kind == pl.Enum),
        (pa.array, pa.Table, lambda table: table.schema.types, pa.types.is_dictionary),
    ],
)
def test_types_do_not_depend_on_the_rows(container, kind, types, is_categorical):
    for judge, cell in [(columns.classify, 503), (lambda urls: columns.check(urls, ROBOTS), "/cart")]:
        empty, null, full = (judge(container(cells)) for cells in ([], [None], [cell]))
        assert isinstance(full, kind)
        assert (len(empty), len(null)) == (0, 1)
        assert types(empty) == types(null) == types(full)
    assert all(map(is_categorical, types(columns.classify(container([200])))))


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (TypeError, "give a column", lambda: columns.classify()),
        (TypeError, "not str", lambda: columns.classify("200")),
        (TypeError, "whole DataFrame", lambda: columns.classify(pd.DataFrame({"status": [200]}))),
        (TypeError, "whole Table", lambda: columns.classify(pa.table({"status": [200]}))),
        (TypeError, "plain values", lambda: columns.classify(pa.array([[200]]))),
        (TypeError, "map_batches", lambda: columns.classify(pl.col("status"))),
        (ValueError, "2 statuses but 1", lambda: columns.classify([200, 200], [None])),
        (ValueError, "indexes", lambda: columns.classify(pd.Series([200], [1]), pd.Series([None], [2]))),
        (TypeError, "a Robots", lambda: columns.check(["/"], BODY)),
        (TypeError, "own agent", lambda: columns.check(["/"], ROBOTS, agent="otherbot")),
        (TypeError, "each origin", lambda: columns.check(["/"], {"https://example.com": 404})),
        (ValueError, "no scheme", lambda: columns.check(["/"], {"example.com": BODY})),
        (ValueError, "two keys", lambda: columns.check([], {"http://a.test": "", "http://A.test:80": ""})),
    ],
)
def test_misuse(error, message, call):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("absent", "module", "container"),
    [
        ("numpy pandas polars pyarrow", "builtins", "list"),
        ("pandas polars pyarrow", "numpy", "array"),
        ("polars pyarrow", "pandas", "Series"),
        ("numpy pandas pyarrow", "polars", "Series"),
        ("numpy pandas polars", "pyarrow", "array"),
    ],
)
def test_only_the_inputs_library_is_needed(absent, module, container):
    script = f"""
import sys
class Uninstalled:
    def find_spec(name, *_):
        if name in {absent.split()}:
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Uninstalled)
import crawlrules
assert "crawlrules.columns" not in sys.modules
from crawlrules import columns
from {module} import {container} as container
print(*columns.classify(container([200, 503]))["outcome"])
print(*columns.check(container(["/", "/cart"]), crawlrules.Robots({BODY!r}))["robots"])
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "ok server_error\nallowed blocked\n"


@each({"list": list, "arrow": pa.array})
def test_other_threads_run_meanwhile(container):
    urls, started, finished = container(["/a/../cart"] * 300_000), threading.Event(), []

    def work():
        started.set()
        # The native call alone, as the libraries around it release the interpreter too.
        finished.append(crawlrules._native.check_column((urls, None), ROBOTS, None, None))

    usual, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(60)
    try:
        worker.start()
        started.wait()
        assert not finished
    finally:
        sys.setswitchinterval(usual)
        worker.join()
    assert finished
