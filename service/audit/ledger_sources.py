"""A ledger as an auditor gets it: from a saved file, or from a server."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

import orjson
from requests import Session

from ninelives.events.canonical import canonical
from ninelives.service.audit.chains import keys_brought_by
from ninelives.service.audit.documents import Document, Unreadable, json_or_text_in
from ninelives.service.audit.fetching import Refused, body_at, json_at, new_session
from ninelives.service.audit.saved_files import keys_listed_in, replies_in, wrong_content
from ninelives.service.ledger.formats.notes import MAX_WITNESSES, Checkpoint, checkpoint_from
from ninelives.service.ledger.formats.proofs import PROOF_FORMAT, LedgerCopy, proof_from
from ninelives.service.ledger.formats.tiles import WIDTH, bundles_of, unbundled

LEDGER_FORMAT = "ninelives-ledger/1"
MAX_CHECKPOINTS = 10_000
# What a Windows shell or an editor makes of the em dash that begins a signature. The dash is not signed.
_MANGLED_DASH = re.compile(r"(?m)^\S{1,3}(?= \S+ [A-Za-z0-9+/]{88,}=*$)")


def write_ledger(ledger: LedgerCopy, output: IO[bytes]) -> None:
    notes = {"checkpoint": str(ledger.checkpoint), "witnessed": [str(each) for each in ledger.witnessed]}
    output.write(orjson.dumps({"format": LEDGER_FORMAT, **notes, "public_keys": ledger.public_keys}) + b"\n")
    for leaf in ledger.leaves:
        output.write(leaf + b"\n")


def ledger_at(source: str) -> LedgerCopy:
    if re.match("https?://", source, re.IGNORECASE):
        return fetched_ledger(source)
    if source != "-" and not os.path.exists(source):  # noqa: PTH110
        raise Unreadable("there is no such file, and a server's URL begins with http:// or https://")
    return _saved(source)


def checkpoints_in(name: str) -> list[Checkpoint]:
    """Reads saved checkpoints, or those of proofs, of replies that hold proofs, or of an earlier ledger."""
    if isinstance(content := json_or_text_in(name), str):
        content = _MANGLED_DASH.sub("—", content)
        # Several may have been saved one after another. Each ends with its last signature.
        texts = re.sub(r"(?m)^(— .*\n)\n*(?=[^—\n])", "\\1\0", content).split("\0")
        return [_checkpoint_within(each) for each in texts]
    found: list[Checkpoint] = []
    for document in replies_in(content, "checkpoint"):
        value = document.value
        proofs = value["proof"] if isinstance(value.get("proof"), dict) else value
        if not (text := value.get("checkpoint") or proofs.get("ending")):
            raise wrong_content(document, "a checkpoint, a proof or a ledger")
        found.append(_checkpoint_within(text))
        if len(found) > MAX_CHECKPOINTS:
            raise Unreadable(f"it is too large: it holds over {MAX_CHECKPOINTS:,} checkpoints")
        if value.get("format") == LEDGER_FORMAT:
            break
    return found


def _checkpoint_within(text: object) -> Checkpoint:
    try:
        is_proof = isinstance(text, str) and text.startswith(PROOF_FORMAT)
        return proof_from(text).checkpoint if is_proof else checkpoint_from(text)
    except ValueError as error:
        raise Unreadable(str(error)) from None


def _witnessed(reply: Any) -> list[Checkpoint]:
    notes = reply.get("witnessed", []) if isinstance(reply, dict) else None
    if not isinstance(notes, list) or len(notes) > MAX_WITNESSES:
        raise Unreadable(f"its `witnessed` is not a list of at most {MAX_WITNESSES} checkpoints")
    return [_checkpoint_within(each) for each in notes]


def _saved(name: str) -> LedgerCopy:
    if isinstance(content := json_or_text_in(name), str):
        found = "a checkpoint or a proof, which goes after --checkpoint" if "\n— " in content else "not JSON"
        raise Unreadable(f"it is not a saved ledger: it is {found}")
    documents = replies_in(content, "ledger")
    header = next(documents)
    if header.value.get("format") != LEDGER_FORMAT:
        raise wrong_content(header, f"the start of a {LEDGER_FORMAT}, as `ninelives export --ledger` saves")
    checkpoint = _checkpoint_within(header.value.get("checkpoint"))
    public_keys = list(keys_brought_by(header.value).values())
    return LedgerCopy(checkpoint, _witnessed(header.value), map(_leaf_of, documents), public_keys)


def _leaf_of(document: Document) -> bytes:
    try:
        return canonical(document.value)
    except TypeError:
        raise wrong_content(document, "an entry of a ledger") from None


def fetched_ledger(url: str, kept: Iterable[bytes] = ()) -> LedgerCopy:
    """Reads a server's ledger, or a mirror of its tiles. The first leaves may be `kept` ones."""
    session, given = new_session(), url.rstrip("/").removesuffix("/checkpoint")
    server = given.removesuffix("/v1/ledger").removesuffix("/v1")
    prefix = given if _is_checkpoint(session, f"{given}/checkpoint") else f"{server}/v1/ledger"
    # Asked first, so that none of these is later than the checkpoint. A mirror of the tiles has neither.
    witnessed, public_keys = [], []
    with suppress(Unreadable):
        witnessed = _witnessed(json_at(session, prefix))
    if (note := body_at(session, f"{prefix}/checkpoint")) is None:
        raise Unreadable(f"there is no ledger there: {prefix}/checkpoint is not found")
    checkpoint = _checkpoint_within(note.decode(errors="replace"))
    with suppress(Unreadable):
        public_keys = list(keys_listed_in(json_at(session, f"{server}/v1/signing-keys")).values())
    return LedgerCopy(checkpoint, witnessed, _leaves(session, prefix, checkpoint.size, kept), public_keys)


def _is_checkpoint(session: Session, url: str) -> bool:
    """Whether the URL gives a checkpoint. A site may answer any path with a page, or with a refusal."""
    with suppress(Refused):
        return "\n\n— ".encode() in (body_at(session, url) or b"")
    return False


def _leaves(session: Session, prefix: str, size: int, kept: Iterable[bytes]) -> Iterator[bytes]:
    start = 0
    for leaf in islice(kept, size):
        start += 1
        yield leaf
    for tile in bundles_of(size, start) if start < size else ():
        # A log may drop a partial tile once it has the full one.
        paths = (tile.path, tile.path.partition(".p/")[0])
        bundle = next(filter(None, (body_at(session, f"{prefix}/{path}") for path in paths)), b"")
        try:
            leaves = unbundled(bundle)[: tile.width]
        except ValueError:
            leaves = []
        if len(leaves) < tile.width:
            raise Unreadable(f"its {tile.path} is missing or cut short")
        yield from leaves[max(start - tile.number * WIDTH, 0) :]
