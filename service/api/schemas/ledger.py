"""The ledger, and proofs from it."""

from ninelives.service.api.schemas.evidence import Record
from ninelives.service.api.schemas.kinds import Reply, flag, integer, list_of, nested, string
from ninelives.service.api.schemas.receipts import AnnexReceipt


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
