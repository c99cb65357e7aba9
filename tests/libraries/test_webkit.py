"""The JavaScript library on Safari's engine, through Debian's webkit2gtk-driver."""

import signal
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from tests.libraries.programs import require
from tests.support.processes import Process, clean_environ, free_port
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ci]


@pytest.fixture
def webkit(tmp_path):
    """Sends a command to a new browser, and gives its result."""
    require("WebKitWebDriver", "xvfb-run")
    with ExitStack() as stack:
        command = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={(port := free_port())}"]
        environ = clean_environ(
            HOME=tmp_path, TMPDIR=tmp_path, no_proxy="127.0.0.1", WEBKIT_DISABLE_COMPOSITING_MODE=1
        )
        driver = Process(command, tmp_path / "driver.log", environ)
        stack.callback(driver.popen.wait, 30)
        # Killed outright, Xvfb would leave its display locked.
        stack.callback(driver.signal_family, signal.SIGTERM)
        http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=200, trust_env=False)
        stack.enter_context(http)

        def send(path, **body):
            response = http.post(path, json=body)
            assert response.is_success, response.text
            return response.json()["value"]

        def is_up():
            with suppress(httpx.TransportError):
                return http.get("/status").is_success

        wait_until(is_up, "the driver")
        made = send("/session", capabilities={"alwaysMatch": {"timeouts": {"script": 180_000}}})
        stack.callback(http.delete, session := f"/session/{made['sessionId']}")
        yield lambda command, **body: send(f"{session}/{command}", **body)


def test_a_whole_game_with_a_compressed_stream_a_sealed_seed_and_signed_moves(service, webkit):
    """The page is loaded again in mid-game, and must still have its key."""
    player, script = service.player(), Path(__file__).with_name("webkit.js").read_text()

    def visit(game_id):
        webkit("url", url=f"{service.url}/healthz")
        return webkit(
            "execute/sync", script=f"{script} return visit(...arguments)", args=[player.token, game_id]
        )

    seen = visit(visit(None)["id"])
    assert seen["outcome"] in ("won", "lost")
    assert (seen["checked"], seen["sealedDeal"], seen["foreign"]) == ("signatures", True, 0)
    assert (set(seen["encodings"]), seen["keyIsInStorage"]) == ({"gzip"}, False)
    # A browser that held a stream back would give one update for each connection at most.
    assert seen["streamed"] > len(seen["encodings"])
    verdict = player.get(f"/v1/games/{seen['id']}/verdict")
    own = verdict["authorship"][0]
    assert (verdict["sound"], len(own["keys"]), own["unsigned"]) == (True, 1, [])
    assert own["keys"][0]["moves"] > 1
