"""GIMP starts slowly, so each of these serves the whole session."""

import pytest

from support.files import need_all_of_gimp
from support.gimp_filtering import FilteringGimp


@pytest.fixture(scope="session")
def cpu_gimp(tmp_path_factory):
    loaders = ("file-png", "file-pnm")
    with FilteringGimp(tmp_path_factory.mktemp("gimp"), "cpu", plug_ins=loaders) as gimp:
        yield gimp


@pytest.fixture(scope="session")
def opencl_gimp(tmp_path_factory):
    with FilteringGimp(tmp_path_factory.mktemp("gimp"), "opencl") as gimp:
        yield gimp


@pytest.fixture(params=["cpu", "opencl"])
def gimp(request):
    return request.getfixturevalue(f"{request.param}_gimp")


@pytest.fixture(scope="session")
def file_gimp(tmp_path_factory):
    need_all_of_gimp()
    formats = ("png", "pnm", "jpeg", "tiff", "webp", "gif-load", "gif-save", "bmp")
    loaders = [f"file-{name}" for name in formats]
    with FilteringGimp(tmp_path_factory.mktemp("gimp"), "cpu", plug_ins=loaders) as gimp:
        yield gimp
