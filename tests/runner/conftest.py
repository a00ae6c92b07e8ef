import pytest

pytest.register_assert_rewrite("tests.runner.harness")

from tests.runner.harness import Machine  # noqa: E402


@pytest.fixture
def machine(tmp_path):
    made = Machine(tmp_path)
    yield made
    made.close()
