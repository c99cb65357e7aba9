"""The reply that puts the game in words."""

from ninelives.service.api.schemas.games import card
from ninelives.service.api.schemas.reply_fields import Reply, integer, list_of, mapping, string


class CardText(Reply):
    id = card()
    name = string()
    copies = integer("In the whole deck.")
    text = string()


class TemplateVariant(Reply):
    key = string("Stable, so that a translation can be kept under it.")
    slot = string("The `{slot}` that it may fill.")
    when = mapping("The values that the event's fields must have. A missing field is null.")
    text = string("A template, like the event's own.")


class EventTemplate(Reply):
    type = string()
    text = string(
        "`{field:format}` stands for a field of the event. `{slot}` stands for the first variant of that "
        "slot whose `when` fits, or for nothing."
    )
    variants = list_of(TemplateVariant)


class ErrorText(Reply):
    code = string()
    text = string("For a player to read.")


class Catalogue(Reply):
    """In English. Ids, types, keys and codes are stable, and the words may change."""

    cards = list_of(CardText)
    events = list_of(EventTemplate)
    errors = list_of(ErrorText)
