"""Posting to a webhook's receiver: signed, with no redirects and no private addresses."""

import queue
import re
import threading
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import NamedTuple
from urllib.parse import urlsplit

from ninelives.service.settings import Settings
from ninelives.service.webhooks.failures import Failure
from ninelives.service.webhooks.webhooks import Webhook

MAX_RETRY_AFTER_MS = 3_600_000


class Missed(NamedTuple):
    """An attempt that the receiver did not take."""

    reason: Failure
    # For the log, so without the URL.
    words: str
    retry_after_ms: int = 0


_TIMED_OUT = Missed(Failure.TIMEOUT, "timeout")

# The HTTP libraries are imported where used: they are large, and most processes never send a webhook.


def load_libraries() -> None:
    """Imports them in a worker that forks, so that each job need not."""
    import_module("requests_hardened")
    import_module("standardwebhooks")


def refusal_reason(url: str, settings: Settings) -> str | None:
    """Says why a URL cannot be registered. A name can be repointed, so each delivery is guarded too."""
    import requests
    from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address

    # Parsers differ on these, so the host that is checked might not be the one that is called.
    if not url.isprintable() or " " in url or "\\" in url:
        return "Must have no space, backslash or control character."
    try:
        parts = urlsplit(requests.Request("POST", url).prepare().url or "")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https"):
        return "Must be an http:// or https:// URL."
    if settings.webhooks_allow_private:
        return None
    try:
        get_ip_address(host, port or 443, allow_loopback=False)
    except InvalidIPAddress:
        return "Must not be a private address, unless the server sets NINELIVES_WEBHOOKS_ALLOW_PRIVATE."
    except (OSError, ValueError):
        return "Its host name does not resolve."
    return None


def post(webhook: Webhook, message_id: str, body: str, settings: Settings) -> Missed | None:
    """Makes one attempt, in a bounded time. Gives None if the receiver took the message."""
    outcome: queue.Queue[Missed | None] = queue.Queue()
    # A socket's timeout bounds neither a slow name lookup nor a reply that comes a byte at a time.
    threading.Thread(
        target=lambda: outcome.put(_post(webhook, message_id, body, settings)), daemon=True
    ).start()
    try:
        return outcome.get(timeout=2 * settings.webhook_timeout_ms / 1_000)
    except queue.Empty:
        return _TIMED_OUT


def _post(webhook: Webhook, message_id: str, body: str, settings: Settings) -> Missed | None:
    import requests
    import requests_hardened
    import standardwebhooks

    timeout_s, sent = settings.webhook_timeout_ms / 1_000, datetime.now(UTC)
    config = requests_hardened.Config(
        ip_filter_enable=not settings.webhooks_allow_private,
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=(timeout_s, timeout_s),
        user_agent_override="ninelives",
    )
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent.timestamp())),
    }
    try:
        headers["webhook-signature"] = standardwebhooks.Webhook(webhook.secret).sign(message_id, sent, body)
        with requests_hardened.HTTPSession(config) as session:
            # A proxy from the environment would get round the guard, and .netrc would add credentials.
            session.trust_env = False
            # Even when it follows no redirect, requests would read a redirect's whole body.
            session.get_redirect_target = lambda reply: None
            # Streamed and left unread, so that a huge or endless reply costs nothing.
            with session.post(webhook.url, data=body.encode(), headers=headers, stream=True) as reply:
                if 200 <= (status := reply.status_code) < 300:
                    return None
                wait_ms = retry_after_ms(reply.headers.get("Retry-After", ""), datetime.now(UTC))
                return Missed(Failure.GONE if status == 410 else Failure.STATUS, f"status {status}", wait_ms)
    except requests.Timeout:
        return _TIMED_OUT
    except Exception as error:
        # Its words may hold the URL.
        return Missed(Failure.CONNECTION, type(error).__name__)


def retry_after_ms(header: str, now: datetime) -> int:
    """Reads a number of seconds or an HTTP date. Anything else asks for no wait."""
    if re.fullmatch(r"[0-9]+", header := header.strip()):
        seconds = float(header)
    else:
        try:
            date = parsedate_to_datetime(header)
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds()
        except (ValueError, OverflowError):
            return 0
    return int(min(max(seconds * 1_000, 0), MAX_RETRY_AFTER_MS))
