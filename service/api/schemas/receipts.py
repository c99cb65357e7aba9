"""The receipt for one event of an annex."""

from marshmallow import fields

from ninelives.service.api.schemas.kinds import Reply, integer, millis, open_enum, string
from ninelives.service.audit.annex_receipts import ANNEX_EVENT_RECEIPT


class AnnexReceipt(Reply):
    """Proof that the annex took an event. Keep it for `ninelives verify --receipt`."""

    kind = open_enum([ANNEX_EVENT_RECEIPT])
    key_id = string()
    game_id = string()
    type = string()
    v = integer()
    at_ms = millis()
    data = fields.Dict(required=True, metadata={"description": "The event's fields, secret ones included."})
    signature = string()
