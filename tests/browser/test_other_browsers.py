"""A whole game, copying a link and downloading the proof: in Firefox, and on a plain-HTTP name."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.firefox import CONTROL, running_firefox
from tests.browser.visitors import PLAIN_HOST
from tests.support.processes import ninelives
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
# Whatever is asked, the first of these that can be pressed gets on with the game.
PRESSES = (
    "//div[@class='answers']/button[text()='Draw' or text()='Allow']",
    "//form[contains(@class, 'placing')][p[starts-with(., 'Choose')]]//button[text()='Top']",
    "//form[contains(@class, 'picker')]//button[@class='primary']",
    "//section[@class='mine'][.//p[text()='Pick the card to give away.']]//ul/li[1]/button",
)
UNCHECKED = "Checked: moves"
CHECKED = "Checked: history, signature, deal, moves"


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs firefox-esr on PATH")
    with running_firefox(os.path.realpath(program), tmp_path) as running:
        yield running


def assert_proves(path):
    verified = ninelives("verify", path)
    assert (verified.returncode, "1 kept receipt" in verified.stdout) == (0, True), verified.stdout


@pytest.mark.parametrize("host", ["127.0.0.1", PLAIN_HOST])
def test_in_firefox(service, firefox, tmp_path, host):
    url = service.url.replace("127.0.0.1", host)
    firefox.go(url)
    assert firefox.run("isSecureContext") == (host != PLAIN_HOST)
    firefox.type("[name=name]", "Mina")
    firefox.click("Create a table")
    firefox.click("Open the table")
    firefox.click("Copy")
    firefox.sees("Link copied.", "#toast")
    link = firefox.run("document.querySelector('.invitation input').value")
    firefox.click("Add a bot")
    firefox.click("Deal")

    def press():
        any(map(firefox.try_click, PRESSES))

    wait_until(lambda: firefox.text(".ending") or press(), "the end", 200)
    firefox.run("document.querySelector('.checked summary').click()")
    firefox.sees(UNCHECKED if host == PLAIN_HOST else CHECKED, ".checked")
    firefox.sees("Mina draws", ".story")
    assert "runs out of time" not in firefox.text(".story")
    firefox.click("Download the proof")
    [proof] = wait_until(lambda: [each for each in tmp_path.glob("ninelives-*.json") if each.stat().st_size])
    assert_proves(proof)

    firefox.click("Home")
    firefox.type("[name=code]", f"{CONTROL}v")
    assert link.startswith(f"{url}/#/join/")
    assert firefox.run("document.querySelector('[name=code]').value") == link


def test_in_chromium_on_a_plain_http_name(service, visit):
    visitor = visit(
        "new", service.player("Mina"), url=service.url.replace("127.0.0.1", PLAIN_HOST), phone=True
    )
    visitor.click("Open the table")
    visitor.sees("it cannot seal your seed")
    visitor.sees("Seeded")
    visitor.click("Copy")
    link = visitor.page.get_by_label("Invite link").input_value()
    visitor.click("Add a bot")
    visitor.click("Deal")

    def press():
        for xpath in PRESSES:
            control = visitor.find(f"{xpath}[not(@disabled or @aria-disabled='true')]")
            control.evaluate_all("([first]) => first?.click()")

    wait_until(lambda: visitor.find(".ending").count() or press(), "the end", 200)
    visitor.sees(UNCHECKED, ".checked")
    visitor.sees("Mina draws", ".story")
    visitor.find(".checked summary").click()
    assert_proves(visitor.download("Download the proof"))
    visitor.click("Home")
    pasted = visitor.page.get_by_label("Have an invite code?")
    pasted.press("Control+v")
    expect(pasted).to_have_value(link)
