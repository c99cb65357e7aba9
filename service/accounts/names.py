"""Looks up names when they are shown, since they are in no event. An erased player has none."""

from collections.abc import Iterable
from zlib import crc32

from ninelives.service.accounts.accounts import Accounts

BOT_PREFIX = "bot"
_BOT_NAMES = (
    *("Biscuit", "Clover", "Domino", "Fig", "Ginger", "Juniper", "Marble", "Mochi", "Nutmeg", "Olive"),
    *("Pepper", "Pickle", "Quince", "Saffron", "Socks", "Sprout", "Tinsel", "Truffle", "Waffles", "Ziggy"),
)


def bot_name(bot_id: str) -> str:
    return f"Bot {_BOT_NAMES[crc32(bot_id.encode()) % len(_BOT_NAMES)]}"


def names_of(accounts: Accounts, ids: Iterable[str]) -> dict[str, str | None]:
    names: dict[str, str | None] = {}
    people = []
    for each in ids:
        if each.startswith(BOT_PREFIX):
            names[each] = bot_name(each)
        else:
            people.append(each)
    for each, account in accounts.many(people).items():
        names[each] = account and account.name
    return names
