"""Each of these hosts serves the whole session."""

import pytest

from support.gegl import Gegl


@pytest.fixture(scope="session")
def gegl(tmp_path_factory):
    with Gegl(tmp_path_factory.mktemp("gegl")) as host:
        yield host


@pytest.fixture(scope="session")
def opencl_gegl(tmp_path_factory):
    with Gegl(tmp_path_factory.mktemp("gegl"), "opencl") as host:
        yield host


@pytest.fixture(params=["gegl", "opencl_gegl"])
def each_gegl(request):
    return request.getfixturevalue(request.param)
