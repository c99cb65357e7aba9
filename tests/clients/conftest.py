import pytest

from tests.clients.receiver import Receiver
from tests.support.processes import running_service


@pytest.fixture(scope="session")
def tight(tmp_path_factory):
    """Like `service`, with bounds and waits small enough to reach."""
    with running_service(
        tmp_path_factory.mktemp("tight"),
        webs=2,
        heartbeat_ms=200,
        max_streams=3,
        max_open_games=3,
        access_log="on",
        log_level="debug",
        cors_origins="https://app.example",
        webhooks_allow_private="on",
        webhook_timeout_ms=500,
    ) as running:
        yield running
        assert '"level": "error"' not in running.logs()


@pytest.fixture(scope="session")
def by_hand(tmp_path_factory):
    """With no worker, the test reads the feeds and makes each attempt at a webhook itself."""
    settings = {"webhooks_allow_private": "on", "webhook_timeout_ms": 1_000, "heartbeat_ms": 200}
    with running_service(tmp_path_factory.mktemp("by-hand"), workers=0, **settings) as service:
        yield service


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running
