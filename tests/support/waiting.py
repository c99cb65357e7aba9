"""Tests wait on a condition, and never for a set time."""

import time


def wait_until(condition, what="the condition", timeout_s=30):
    """Gives the first true value of `condition`."""
    until_s = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < until_s, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
