import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["ARENA_LANG"] = "en"  # whatever the developer's own language
# Many containers set this, and then every process that a test starts would compile Arena again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or its idle threads spin whenever NumPy is imported


def pytest_collection_finish():
    """The libraries are loaded now. The garbage collector need not go through them again, here or in any fork."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["ARENA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def _templates_compiled_once(tmp_path_factory):
    """Otherwise that takes most of the time of a test that opens its own site."""
    if flask := sys.modules.get("flask"):
        from jinja2 import FileSystemBytecodeCache

        flask.Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))}


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def own_temp():
    """An environment whose temporary folder is new, and that folder."""
    with tempfile.TemporaryDirectory() as folder:
        yield os.environ | {"TMPDIR": folder}, Path(folder)
