import pytest
from c_toolchain import install


@pytest.fixture(scope="session")
def c_prefix(tmp_path_factory):
    """An installed prefix, staged and then moved, so that any recorded path is a wrong one."""
    folder = tmp_path_factory.mktemp("installed")
    install(f"DESTDIR={folder}/staged", "PREFIX=/opt/crawlrules")
    return (folder / "staged/opt/crawlrules").rename(folder / "prefix")
