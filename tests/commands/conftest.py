from contextlib import ExitStack

import pytest

from tests.support.serving import Serve


@pytest.fixture
def serve(tmp_path, stack):
    def start(data_dir=tmp_path / "data", **options):
        running = Serve(data_dir, tmp_path / "serve.log", **options)
        stack.callback(running.kill)
        return running

    return start


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack
