from contextlib import ExitStack
from itertools import count

import pytest

from tests.storage.world import context
from tests.support.processes import Redis


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def new_store(tmp_path, stack):
    """Gives the use cases on an empty Redis of their own, with no process running."""
    numbers = count()

    def start(*options, **settings):
        redis = Redis(tmp_path / f"store{next(numbers)}", "--appendfsync", "no", *options)
        stack.callback(redis.kill)
        return context(stack, redis.url, **settings)

    return start
