import pytest

pytest.register_assert_rewrite("tests.runner.harness", "tests.runner.test_faults")

from tests.windows.wine import Wine  # noqa: E402


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """With the zip installed."""
    made = Wine(tmp_path_factory.mktemp("wine"))
    try:
        made.install()
        yield made
    finally:
        made.close()
