"""The replies that auditors and arbiters read."""

from ninelives.events.annex import Outcome
from ninelives.events.record import RECORD_FORMAT
from ninelives.projections.state import PromptKind
from ninelives.service.api.schemas.games import Event, GameSummary, Offer, Prompt, Receipt, View
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    mapping,
    nested,
    open_enum,
    optional,
    string,
)
from ninelives.service.audit.annex_receipts import ANNEX_EVENT_RECEIPT
from ninelives.service.audit.authorship import SignedBy


class AnnexReceipt(Reply):
    """Proof that the annex took an event. Keep it for `ninelives verify --receipt`."""

    kind = open_enum([ANNEX_EVENT_RECEIPT])
    key_id = string()
    game_id = string()
    type = string()
    v = integer()
    at_ms = integer()
    data = mapping("The event's fields, secret ones included.")
    signature = string()


class Chain(Reply):
    events = list_of(Event)
    receipt = nested(Receipt, "Null while there are no events.", null=True)


class Record(Reply):
    """A whole game with every secret. `ninelives verify` checks it offline."""

    format = open_enum([RECORD_FORMAT])
    game_id = string()
    server_seed = string()
    events = list_of(Event)
    receipt = nested(Receipt)
    annex = nested(Chain, "A second chain: refused actions, staff reads, disputes and rulings.")
    voided = flag()
    public_keys = list_of(string(), "The server's, in hex, as `/v1/signing-keys` lists them.")


class StaffName(Reply):
    id = string()
    name = string(null=True)


class AnnexEvent(Event):
    """Until the game is over a player is not told an entry's place, which would count the others."""

    seq = integer(null=True)
    hash = string(null=True)


class Annex(Reply):
    """Until the game is over a player gets only their own entries, and no receipt."""

    events = list_of(AnnexEvent)
    receipt = nested(Receipt, null=True)
    staff = list_of(StaffName, "The staff keys that the events name.")


class KeyUse(Reply):
    public_key = string("A device's, in hex.")
    moves = integer("How many of the seat's moves it signed.")
    first_seq = integer()


class Authorship(Reply):
    """Who signed a seat's moves. The key that signed the most is its usual one."""

    seat = integer()
    keys = list_of(KeyUse, "Until the game is over, only for a seat whose cards you are shown.")
    unsigned = list_of(integer(), "The moves that no key signed. They rest on the server's word.")


class Move(Reply):
    """An answer or a concession that the log says the player made. A timeout is not one."""

    seq = integer()
    seat = integer()
    signed_by = open_enum(SignedBy, "Until the game is over, another seat's key is hidden.")
    public_key = string(null=True)


class Verdict(Reply):
    """What the verifier finds when the server runs it on its own copy."""

    sound = flag()
    chain = open_enum(["game", "annex"], "Where the fault is.", null=True)
    seq = integer("The first bad event.", null=True)
    reason = string(null=True)
    seeded_by = list_of(string(), "The players who added a seed. Only a sealed one is a safeguard.")
    rules_version = optional(integer(null=True))
    sealed_by = optional(list_of(string(), "The players for whom the deal was beyond anyone's choosing."))
    sealed_seats = list_of(integer(), "Their seats.")
    unsealed_seats = list_of(integer(), "The seats for which a fair deal is the operator's word.")
    failed_checks = optional(integer("Ready checks that failed. Each was a chance to turn a deal down."))
    checks_missed_by = optional(list_of(string(), "The players who missed them, once for each miss."))
    missed_reveals = list_of(string(), "Those of them who kept the seat and lost only that seed.")
    extensions = list_of(integer(), "The events that gave a prompt its time again after an outage.")
    pauses = list_of(integer(), "The events that paused the game.")
    authorship = list_of(Authorship, "An item for each seat, once the cards are dealt.")
    moves = list_of(Move)
    stale_concessions = list_of(
        integer(), "Signed concessions that were applied long after they were signed."
    )


class Ruling(Reply):
    outcome = open_enum(Outcome)
    note = string()
    voided = flag()
    staff_id = string()
    staff_name = string(null=True)
    ruled_ms = integer()
    annex_receipt = optional(nested(AnnexReceipt))


class Dispute(Reply):
    id = string()
    game_id = string()
    status = open_enum(["open", *Outcome])
    seat = integer("The complainant's. Null if a referee opened it.", null=True)
    player_id = string(null=True)
    player_name = string(null=True)
    staff_id = optional(string("The referee who opened it, with no complainant.", null=True))
    staff_name = optional(string(null=True))
    game = optional(nested(GameSummary, "In a list across games. It may lag by up to a second.", null=True))
    seq = integer("The disputed event.")
    reason = string()
    opened_ms = integer()
    ruling = nested(Ruling, null=True)
    annex_receipt = optional(nested(AnnexReceipt))


class Pause(Reply):
    seq = integer("The `game_paused` event.")
    paused_ms = integer()
    resumed_ms = integer("Null if the game was not resumed.", null=True)


class Extension(Reply):
    """After an outage, the prompt was given its whole time again."""

    seq = integer("The `prompt_extended` event.")
    missed_deadline_ms = integer()
    restarted_ms = integer()


class PromptHistory(Reply):
    """A prompt from its opening to its end, and the complainant's part in it."""

    id = integer("The event that opened it.")
    kind = open_enum(PromptKind)
    play_seq = integer("For a Nope window, the `cards_played` event that it is about.", null=True)
    opened_ms = integer()
    allowed_ms = integer("The time that it gave, not counting pauses and extensions.")
    deadline_ms = integer("As its clock last ran. `late_by_ms` counts from this.")
    grace_ms = integer()
    closed_ms = integer("Null while it is open.", null=True)
    pauses = list_of(Pause)
    extensions = list_of(Extension)
    offers = list_of(Offer, "What the complainant could do when it opened. Null if withheld.", null=True)
    answer = nested(Event, "The complainant's answer, or the one made for them at the deadline.", null=True)


class DisputeReport(Reply):
    """With no complainant the views are a spectator's, and after the end the refusals are everyone's."""

    dispute = nested(Dispute)
    verdict = nested(Verdict)
    event = nested(Event, "The disputed event, as the complainant saw it.")
    move = nested(Move, "The move that it is, or follows from. Null if a player did not cause it.", null=True)
    view_before = nested(View, "What the complainant could see and do just before it.")
    view = nested(View, "The same, just after it.")
    prompt = nested(
        Prompt,
        "The Nope window at that event, or else the prompt that it opened or answered. Its clock is as it "
        "last ran.",
        null=True,
    )
    prompts = optional(
        list_of(PromptHistory, "Those open just before and after it, and every Nope window of their play.")
    )
    refused_actions = list_of(AnnexEvent, "The complainant's, to `prompts`. Null if withheld.", null=True)
    other_refused_actions = optional(
        list_of(
            AnnexEvent, "The complainant's to other prompts, near that event. Null if withheld.", null=True
        )
    )
    secrets_withheld = flag("The game is running and this key is not live, so the views are a spectator's.")


class SigningKey(Reply):
    key_id = string()
    public_key = string("Ed25519, in hex.")
    current = flag("Whether the process that answered signs with it.")


class SigningKeys(Reply):
    keys = list_of(SigningKey, "Retired keys stay listed.")


class Ledger(Reply):
    origin = string("The name in its checkpoints.")
    size = integer("The number of entries in the latest checkpoint.")
    verifier_keys = list_of(string(), "The keys that signed it, as C2SP tools and witnesses take them.")
    stopped = flag("Nothing is being entered, until the operator acts. Games go on.")
    witnessed = list_of(string(), "For each witness, the latest checkpoint that it has cosigned.")


class Proofs(Reply):
    """Each is a `c2sp.org/tlog-proof`, with its entry as the extra data."""

    ending = string()
    annex = string("Of the latest head of the annex. Null if none has been entered.", null=True)


class Bundle(Record):
    """A record with what proves it. `ninelives verify` checks all of it."""

    proof = nested(Proofs, "Null if the game's ending is not in the ledger yet.", null=True)
    receipts = list_of(
        AnnexReceipt, "For the caller's refused actions and disputes, and the rulings on those."
    )
