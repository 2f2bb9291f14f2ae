from functools import partial

import pytest

from reading_entries import read_download


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def entries(request):
    return partial(read_download, shape=request.param)
