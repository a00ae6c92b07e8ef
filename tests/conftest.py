"""Fixtures that several folders of tests share."""

import os

import pytest

pytest.register_assert_rewrite("support")

from support import engine as engines  # noqa: E402
from support.files import Command  # noqa: E402
from support.gimp import dismiss_helper  # noqa: E402
from support.programs import BUILD, has_gimp_3  # noqa: E402
from support.recipes import RecipeDriver  # noqa: E402

# PoCL compiles slowly: once for all tests, and not again for each size of launch.
os.environ.setdefault("POCL_CACHE_DIR", str(BUILD / "test-cache" / "pocl"))
os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
os.environ["CLFX_MODEL_FOLDER"] = str(BUILD / "no-model")

# Each GIMP's tests run where that GIMP is. .ci/run has a system of each kind.
collect_ignore = ["gimp"] if has_gimp_3() else ["gimp3"]
# `make test-windows` names its folder.
collect_ignore_glob = ["windows"]


@pytest.fixture(scope="session")
def back_end():
    """Gives the engine of a back end, by name. Each one's process serves the whole session."""
    pool = engines.Pool()
    yield pool.get
    pool.close()


@pytest.fixture
def recipes(tmp_path):
    """The recipe code, with an empty GIMP profile in tmp_path/profile."""
    with RecipeDriver(GIMP2_DIRECTORY=str(tmp_path / "profile")) as driver:
        yield driver


@pytest.fixture(scope="session")
def command(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    yield Command(home)
    dismiss_helper(home)


def pytest_report_header():
    return f"back ends: {', '.join(engines.parity_back_ends())}"


def pytest_sessionfinish(session):
    """Under pytest-xdist, each worker tells the reporting process which engines it used."""
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["engines"] = sorted(engines.names_seen)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    engines.names_seen.update(getattr(node, "workeroutput", {}).get("engines", ()))


def pytest_terminal_summary(terminalreporter):
    folders = " and ".join(f"tests/{name}" for name in collect_ignore)
    absent = "GIMP 2.10" if has_gimp_3() else "GIMP 3"
    terminalreporter.write_line(f"LEFT OUT: {folders}, as this system has no {absent}", bold=True)
    for name in sorted(engines.names_seen):
        terminalreporter.write_line(f"engine used: {name}")
