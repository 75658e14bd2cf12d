"""The manual's Dask recipe, on worker processes."""

import dask.dataframe as dd
import pandas as pd
import pytest
from dask.distributed import Client

from crawlrules import Robots, columns

BODY = "User-agent: *\nDisallow: /cart"


def judge(part, files):
    return part.join(columns.classify(part["status"])).join(columns.check(part["url"], files))


def test_partitions_agree(tmp_path):
    urls = ["https://a.example/", "https://a.example/cart", "https://b.example/cart", "https://c.example/"]
    crawl = pd.DataFrame({"url": urls, "status": [200, 404, 503, None]}, index=[10, 20, 30, 40])
    files = {"https://a.example": BODY, "https://b.example": Robots(BODY)}
    cluster = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with Client(n_workers=2, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **cluster):
        meta = judge(crawl[:0], files)
        judged = dd.from_pandas(crawl, npartitions=4).map_partitions(judge, files, meta=meta)
        assert judged["outcome"].cat.known
        result = judged.compute()
    assert list(result.index) == [10, 20, 30, 40]
    assert list(result["outcome"]) == ["ok", "client_error", "server_error", "unknown"]
    assert list(result["robots"]) == ["allowed", "blocked", "blocked", "unknown"]
    assert list(result.dtypes[2:]) == list(meta.dtypes[2:])


def test_a_whole_dask_column_is_refused():
    with pytest.raises(TypeError, match="map_partitions"):
        columns.classify(dd.from_pandas(pd.Series([200])))
