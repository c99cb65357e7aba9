"""Pages, health and problems."""

from functools import cache

from marshmallow import Schema

from ninelives.service.api.schemas.audit import AnnexReceipt
from ninelives.service.api.schemas.games import Update
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    nested,
    open_enum,
    optional,
    string,
)
from ninelives.service.refusals import Code


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    cursor = string(
        "Null on the last page. A page may be short, or even empty, and still have one.", null=True
    )
    return type(f"{item.__name__}Page", (Reply,), {"items": list_of(item), "next_cursor": cursor})


class Health(Reply):
    status = string()
    writable = optional(flag("From `/readyz`: false while Redis answers reads and refuses writes."))


class FieldError(Reply):
    pointer = string("A JSON pointer to the field, or to the name of a parameter or header.")
    detail = string()


class Problem(Reply):
    """RFC 9457. Branch on `code`: the words of `detail` may change."""

    type = string()
    title = string()
    status = integer()
    detail = string()
    code = open_enum(Code)
    request_id = string("Also in the `X-Request-Id` header, and in the server's log.")
    errors = list_of(FieldError, "For `invalid_request`. Otherwise empty.")
    annex_receipt = optional(nested(AnnexReceipt, "For a refused action that the annex has kept.", null=True))
    late_by_ms = integer("For `too_late`.", null=True)
    until_ms = optional(integer("For `suspended`: when it ends. Null for good.", null=True))
    reason = optional(string("For `suspended`: the moderator's words.", null=True))
    update = nested(
        Update, "For `too_late` and `stale_prompt`: what has happened since that prompt.", null=True
    )
