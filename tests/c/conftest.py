import importlib

import pytest
from c_toolchain import ROOT, install


@pytest.fixture(scope="session")
def c_prefix(tmp_path_factory):
    """An installed prefix, staged and then moved, so that any recorded path is a wrong one."""
    folder = tmp_path_factory.mktemp("installed")
    install(f"DESTDIR={folder}/staged", "PREFIX=/opt/crawlrules")
    return (folder / "staged/opt/crawlrules").rename(folder / "prefix")


@pytest.fixture(scope="session")
def running_site():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "tests/site")
        server = importlib.import_module("server")
    with server.Site() as site:
        yield site


@pytest.fixture
def site(running_site):
    running_site.reset()
    return running_site
