"""A ledger as an auditor gets it: from a saved file, or from a server."""

import os
import re
from collections.abc import Iterable, Iterator
from http.client import HTTPException
from typing import IO, Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import urlopen

import orjson

from ninelives.events.canonical import canonical
from ninelives.service.audit.documents import Document, Unreadable, json_or_text_in
from ninelives.service.audit.evidence import foreign, replies_in
from ninelives.service.audit.notes import MAX_WITNESSES, Checkpoint, checkpoint_from
from ninelives.service.audit.proofs import PROOF_FORMAT, proof_from
from ninelives.service.audit.tiles import bundles_of, unbundled

LEDGER_FORMAT = "ninelives-ledger/1"
MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_CHECKPOINTS = 10_000
TIMEOUT_S = 30
# What a Windows shell or an editor makes of the em dash that begins a signature. The dash is not signed.
_MANGLED_DASH = re.compile(r"(?m)^\S{1,3}(?= \S+ [A-Za-z0-9+/]{88,}=*$)")


class LedgerCopy(NamedTuple):
    """Nothing in it has been checked. Reading `leaves` can raise Unreadable."""

    checkpoint: Checkpoint
    # The latest checkpoints that witnesses have cosigned, which may be earlier ones.
    witnessed: list[Checkpoint]
    leaves: Iterable[bytes]


def write_ledger(ledger: LedgerCopy, output: IO[bytes]) -> None:
    notes = {"checkpoint": str(ledger.checkpoint), "witnessed": [str(each) for each in ledger.witnessed]}
    output.write(orjson.dumps({"format": LEDGER_FORMAT, **notes}) + b"\n")
    for leaf in ledger.leaves:
        output.write(leaf + b"\n")


def ledger_at(source: str) -> LedgerCopy:
    if re.match("https?://", source, re.IGNORECASE):
        return _fetched(source)
    if source != "-" and not os.path.exists(source):  # noqa: PTH110
        raise Unreadable("there is no such file, and a server's URL begins with http:// or https://")
    return _saved(source)


def checkpoints_in(name: str) -> list[Checkpoint]:
    """Of a saved checkpoint, a proof, a reply that holds proofs, or an earlier ledger."""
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
            raise foreign(document, "a checkpoint, a proof or a ledger")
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
        raise foreign(header, f"the start of a {LEDGER_FORMAT}, as `ninelives export --ledger` saves")
    checkpoint = _checkpoint_within(header.value.get("checkpoint"))
    return LedgerCopy(checkpoint, _witnessed(header.value), map(_leaf_of, documents))


def _leaf_of(document: Document) -> bytes:
    try:
        return canonical(document.value)
    except TypeError:
        raise foreign(document, "an entry of a ledger") from None


def _fetched(url: str) -> LedgerCopy:
    prefix = url.rstrip("/").removesuffix("/checkpoint").removesuffix("/v1")
    if not re.search("://.*/", prefix) or _get(f"{prefix}/checkpoint") is None:
        prefix = prefix.removesuffix("/v1/ledger") + "/v1/ledger"
    # Asked first, so that none of these is later than the checkpoint. A mirror of the tiles has none.
    try:
        witnessed = _witnessed(orjson.loads(_get(prefix) or b"{}"))
    except (orjson.JSONDecodeError, Unreadable):
        witnessed = []
    if (note := _get(f"{prefix}/checkpoint")) is None:
        raise Unreadable(f"there is no ledger there: {prefix}/checkpoint is not found")
    checkpoint = _checkpoint_within(note.decode(errors="replace"))
    return LedgerCopy(checkpoint, witnessed, _fetched_leaves(prefix, checkpoint.size))


def _fetched_leaves(prefix: str, size: int) -> Iterator[bytes]:
    for tile in bundles_of(size):
        # A log may drop a partial tile once it has the full one.
        bundle = _get(f"{prefix}/{tile.path}") or _get(f"{prefix}/{tile.path.partition('.p/')[0]}")
        try:
            leaves = unbundled(bundle or b"")[: tile.width]
        except ValueError:
            leaves = []
        if len(leaves) < tile.width:
            raise Unreadable(f"its {tile.path} is missing or cut short")
        yield from leaves


def _get(url: str) -> bytes | None:
    try:
        with urlopen(url, timeout=TIMEOUT_S) as reply:
            body: bytes = reply.read(MAX_REPLY_BYTES + 1)
    except HTTPError as error:
        error.close()
        if error.code == 404:
            return None
        raise Unreadable(f"the server answered {error.code} to {url}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise Unreadable(f"it cannot be fetched: {getattr(error, 'reason', error)}") from None
    if len(body) > MAX_REPLY_BYTES:
        raise Unreadable(f"it is too large: {url} has over {MAX_REPLY_BYTES >> 20} MiB")
    return body
