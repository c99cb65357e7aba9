"""Posting to a webhook's receiver: signed, with no redirects and no private addresses."""

import queue
import threading
from datetime import UTC, datetime
from importlib import import_module
from urllib.parse import urlsplit

from ninelives.service.settings import Settings
from ninelives.service.webhooks.webhooks import Webhook

TIMEOUT = "timeout"

# The HTTP libraries are imported where used: they are large, and most processes never send a webhook.


def load_libraries() -> None:
    """For a worker that forks, so that each job need not."""
    import_module("requests_hardened")
    import_module("standardwebhooks")


def objection_to(url: str, settings: Settings) -> str | None:
    """A courtesy at registration. A name can be repointed, so each delivery is guarded too."""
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


def post(webhook: Webhook, message_id: str, body: str, settings: Settings) -> str | None:
    """None if the receiver took the message; otherwise what went wrong, without the URL."""
    outcome: queue.Queue[str | None] = queue.Queue()
    # A socket's timeout bounds neither a slow name lookup nor a reply that comes a byte at a time.
    threading.Thread(
        target=lambda: outcome.put(_post(webhook, message_id, body, settings)), daemon=True
    ).start()
    try:
        return outcome.get(timeout=2 * settings.webhook_timeout_ms / 1_000)
    except queue.Empty:
        return TIMEOUT


def _post(webhook: Webhook, message_id: str, body: str, settings: Settings) -> str | None:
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
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, sent, body),
    }
    try:
        with requests_hardened.HTTPSession(config) as session:
            # A proxy from the environment would get round the guard, and .netrc would add credentials.
            session.trust_env = False
            # Even when it follows no redirect, requests would read a redirect's whole body.
            session.get_redirect_target = lambda reply: None
            # Streamed and left unread, so that a huge or endless reply costs nothing.
            with session.post(webhook.url, data=body.encode(), headers=headers, stream=True) as reply:
                return None if 200 <= reply.status_code < 300 else f"status {reply.status_code}"
    except requests.Timeout:
        return TIMEOUT
    except Exception as error:
        # Its words may hold the URL.
        return type(error).__name__
