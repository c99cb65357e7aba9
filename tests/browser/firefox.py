"""Debian's Firefox, over WebDriver. It can reach nothing but loopback."""

import socket
from contextlib import ExitStack, contextmanager, suppress

import httpx

from ninelives.service.processes.programs import conda_program
from tests.browser.visitors import PLAIN_HOST
from tests.support.processes import Process, clean_environ, free_port
from tests.support.waiting import wait_until

CONTROL = "\ue009"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_SETTLED = "[not(@disabled or @aria-disabled='true')]"


class Firefox:
    def __init__(self, http):
        self._http = http

    def go(self, url):
        self._post("url", url=url)

    def run(self, script):
        return self._post("execute/sync", script=f"return {script}", args=[])

    def text(self, selector="main"):
        return self.run(f"document.querySelector({selector!r})?.textContent ?? ''")

    def sees(self, text, within="main"):
        wait_until(lambda: text in self.text(within), repr(text))

    def try_click(self, xpath):
        """Whether there was such a control, ready to be pressed."""
        for element in self._post("elements", using="xpath", value=xpath + _SETTLED)[:1]:
            # It may have been redrawn meanwhile.
            return self._http.post(f"element/{element[_ELEMENT]}/click", json={}).is_success
        return False

    def click(self, label):
        wait_until(lambda: self.try_click(f"//*[self::button or self::a][text()='{label}']"), label)

    def type(self, selector, keys):
        [element] = wait_until(lambda: self._post("elements", using="css selector", value=selector), selector)
        self._post(f"element/{element[_ELEMENT]}/value", text=keys)

    def _post(self, command, **body):
        response = self._http.post(command, json=body)
        assert response.is_success, response.text
        return response.json()["value"]


@contextmanager
def running_firefox(program, folder):
    """It saves downloads in `folder`."""
    with ExitStack() as stack:
        # Every other host is sent to a proxy on this port, which is held and never listens.
        nowhere = stack.enter_context(socket.socket())
        nowhere.bind(("127.0.0.1", 0))
        preferences = {
            "network.proxy.type": 1,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": nowhere.getsockname()[1] for scheme in ("http", "ssl")},
            "network.proxy.no_proxies_on": PLAIN_HOST,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.localDomains": PLAIN_HOST,
            "network.dns.forceResolve": "127.0.0.1",
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder),
            "browser.download.alwaysOpenPanel": False,
        }
        port = free_port()
        command = [
            conda_program("geckodriver", "geckodriver"),
            "--port",
            port,
            "--websocket-port",
            free_port(),
        ]
        driver = Process(command, folder / "geckodriver.log", clean_environ(HOME=str(folder)))
        stack.callback(driver.kill)
        http = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
        )

        def answers():
            with suppress(httpx.TransportError):
                return http.get("status").is_success

        wait_until(answers, "geckodriver")
        options = {"binary": program, "args": ["-headless"], "prefs": preferences}
        opened = http.post("session", json={"capabilities": {"alwaysMatch": {"moz:firefoxOptions": options}}})
        assert opened.is_success, opened.text
        session = f"http://127.0.0.1:{port}/session/{opened.json()['value']['sessionId']}"
        stack.callback(http.delete, session)
        http.base_url = session
        yield Firefox(http)
