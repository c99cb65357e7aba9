import pytest

from ninelives.service.settings import Settings
from ninelives.service.wiring import Services
from tests.support.processes import SIGNING_KEY


@pytest.fixture
def new_process(redis):
    """Wires the use cases afresh, as another process on the same Redis would."""
    made = []

    def new(**parts):
        made.append(Services(Settings(redis_url=redis.url, signing_key=SIGNING_KEY, partitions=1), **parts))
        made[-1].check_in()
        return made[-1]

    yield new
    for wired in made:
        wired.store.topology.close()
