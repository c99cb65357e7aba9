from contextlib import ExitStack, chdir
from itertools import count

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.processes import Redis, Service, running_service  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def empty_working_folder(tmp_path_factory):
    """Keeps every test, and every command that one runs, out of the developer's `ninelives-data`."""
    with chdir(tmp_path_factory.mktemp("working")), pytest.MonkeyPatch.context() as patch:
        patch.delenv("NINELIVES_DATA_DIR", raising=False)
        yield


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """Two web processes and a worker, shared by every test that leaves them running."""
    folder = tmp_path_factory.mktemp("service")
    with running_service(folder, webs=2, webhooks_allow_private="on") as running:
        yield running
        assert '"request_failed"' not in running.logs()


@pytest.fixture
def new_service(tmp_path):
    """Starts services that this test may configure and break."""
    numbers = count()
    with ExitStack() as stack:
        yield lambda **options: Service(tmp_path / f"service{next(numbers)}", stack, **options)


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path / "redis")
    yield server
    server.kill()
