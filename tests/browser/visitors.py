"""A person at a browser, and everything that goes wrong there."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = 15_000
# A name for loopback that browsers do not trust, like a laptop's on a home network.
PLAIN_HOST = "laptop.test"
PHONE, DESKTOP = {"width": 390, "height": 664}, {"width": 1280, "height": 800}
SIDEWAYS = {"width": 844, "height": 390}
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`))
"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  const value = hidden ? "hidden" : "visible";
  Object.defineProperty(document, "visibilityState", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Visitor:
    def __init__(self, browser, url, player=None, phone=False, motion=False):
        """`phone` is True, or the size of one."""
        self.url, self.faults, self.requests = url, [], []
        self._tolerated = []
        self.context = browser.new_context(
            viewport=PHONE if phone is True else phone or DESKTOP,
            has_touch=bool(phone),
            storage_state=player and _signed_in(url, player),
            reduced_motion="no-preference" if motion else "reduce",
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(REPORT_VIOLATIONS)
        self.open_tab()

    def open_tab(self):
        self.page = self.context.new_page()
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("request", self._requested)

    def tolerate(self, pattern):
        """A failed request that the test causes on purpose, as "MESSAGE URL"."""
        self._tolerated.append(pattern)

    def go(self, route):
        self.page.goto(f"{self.url}/#/{route}")
        return self

    def find(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).or_(self.page.get_by_role("link", name=name, exact=True)).first.click()

    def confirm(self, name):
        self.find("dialog").get_by_role("button", name=name, exact=True).click()

    def ready(self, name):
        """Waits until the button has settled, and gives it."""
        button = self.button(name).first
        expect(button).to_be_enabled()
        return button

    def settle(self):
        expect(self.find("button:not([data-safe])[aria-disabled]")).to_have_count(0)

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return Path(download.value.path())

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, card):
        self.find(f".hand [data-card={card}]").click()

    def sees(self, text, within="main"):
        expect(self.find(within)).to_contain_text(text)

    def sign_in(self, key):
        self.go("arbiter").fill("Staff key", key.token)
        self.press("Enter")
        self.sees("Signed in as")
        return self

    def set_hidden(self, hidden):
        """A headless browser hides no tab by itself."""
        self.page.evaluate(HIDE, hidden)

    def shows_whole(self, *selectors):
        """All of each is on the screen, with no scrolling."""
        for selector in selectors:
            expect(self.find(selector).first).to_be_visible()
            for each in self.find(selector).all():
                expect(each).to_be_in_viewport(ratio=0.99, timeout=5_000)
        assert (self.page.evaluate("scrollY"), self.fits()) == (0, True)

    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def _logged(self, message):
        line = f"{message.text} {message.location['url']}"
        expected = line.startswith("Failed to load") and any(
            re.search(each, line) for each in self._tolerated
        )
        if message.type == "error" and not expected:
            self.faults.append(line)

    def _requested(self, request):
        self.requests.append(request)
        if not request.url.removeprefix("blob:").startswith((f"{self.url}/", "data:")):
            self.faults.append(f"a request to another origin: {request.url}")
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if token and token in request.url:
            self.faults.append(f"a token in a URL: {request.url}")


def _signed_in(url, player):
    account = json.dumps({"id": player.id, "token": player.token, "name": player.get("/v1/me")["name"]})
    return {"origins": [{"origin": url, "localStorage": [{"name": "ninelives.player", "value": account}]}]}


def seq_of(events, kind):
    return next(event["seq"] for event in events if event["type"] == kind)
