import pytest

from tests.windows.wine import Wine


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """With the zip installed."""
    made = Wine(tmp_path_factory.mktemp("wine"))
    try:
        made.install()
        yield made
    finally:
        made.close()
