import pytest

from support.engine import parity_back_ends


@pytest.fixture(params=parity_back_ends())
def engine(request, back_end):
    """A fresh engine with default options, on each back end in turn."""
    return back_end(request.param)
