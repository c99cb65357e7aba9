"""Registering a webhook."""

import base64
from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.sealing import Entropy
from ninelives.events.store.bounded_hash import FieldSet
from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import Account
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import new_id
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.settings import Settings
from ninelives.service.webhooks.receivers import refusal_reason
from ninelives.service.webhooks.webhooks import MAX_WEBHOOKS, Webhook, Webhooks

_WEBHOOK_SECRET_BYTES = 32


@dataclass
class Registration:
    webhooks: Webhooks
    reservations: Claims
    clock: Clock
    entropy: Entropy
    settings: Settings

    def add_webhook(
        self, app: Account, url: str, events: list[str], conditions: Json, reservation: Reservation
    ) -> Webhook:
        assert app.app_id
        if reason := refusal_reason(url, self.settings):
            raise invalid("/url", reason)
        webhook_id = reservation.id(new_id(self.entropy))
        # Claimed, so that two keyed requests which arrive at once agree on it.
        secret = self.reservations.claim(
            f"webhook {webhook_id}", self.entropy(_WEBHOOK_SECRET_BYTES).hex(), 60_000
        )
        webhook = self.webhooks.of(app.app_id).get(webhook_id) or Webhook(
            webhook_id,
            url,
            events,
            "whsec_" + base64.b64encode(bytes.fromhex(secret)).decode(),
            self.clock.now_ms(),
            **conditions,
        )
        match self.webhooks.add(app.app_id, webhook):
            case FieldSet.FULL:
                raise Refusal(
                    Code.LIMIT_REACHED, f"An app may have {MAX_WEBHOOKS} webhooks. Delete one first."
                )
            case FieldSet.GONE:
                raise Refusal(Code.NOT_FOUND, "The webhook that this request made has since been deleted.")
            case FieldSet.OK:
                return webhook

    def enable_webhook(self, app: Account, webhook_id: str) -> Webhook:
        assert app.app_id
        if webhook := self.webhooks.of(app.app_id).get(webhook_id):
            webhook = webhook._replace(disabled_ms=None, disabled_reason=None)
            if self.webhooks.add(app.app_id, webhook) is FieldSet.OK:
                return webhook
        raise Refusal(Code.NOT_FOUND, "This app has no such webhook.")
