"""The ledger's pure parts, against the definitions in RFC 6962 and the examples in the C2SP texts."""

import hashlib

import pytest

from ninelives.events.signing import Signer
from ninelives.service.ledger.formats import merkle, notes, tiles
from ninelives.service.ledger.formats.proofs import Proof, proof_from
from ninelives.service.ledger.formats.tiles import Tile
from tests.audit.ledgers import Cosigning, tree_of
from tests.support.pure_games import SIGNER

LEAVES = [b"entry %d" % n for n in range(70_000)]
CHECKPOINT = notes.checkpoint_of("games.example/v1/ledger", 7, bytes(32)).signed(SIGNER)


def by_definition(leaves):
    if len(leaves) <= 1:
        return hashlib.sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    half = max(2**n for n in range(20) if 2**n < len(leaves))
    return hashlib.sha256(b"\1" + by_definition(leaves[:half]) + by_definition(leaves[half:])).digest()


def test_roots_from_tiles_and_from_a_stream():
    tree = tree_of(LEAVES)
    for size in (*range(10), 255, 256, 257, 513, 66_000):
        streamed = merkle.root_of([merkle.leaf_hash(leaf) for leaf in LEAVES[:size]])
        assert tree(0, size) == streamed == by_definition(LEAVES[:size])


def test_a_proof_holds_for_its_own_leaf_place_and_sizes_alone():
    tree = tree_of(LEAVES[:20])
    for size in range(1, 20):
        root = tree(0, size)
        for index in range(size):
            leaf, proof = tree(index, index + 1), merkle.inclusion_proof(tree, index, size)
            places = [at for at in range(-1, 21) if merkle.root_from(leaf, at, size, proof) == root]
            assert places == [index]
            assert merkle.root_from(bytes(32), index, size, proof) != root
        for old in range(size + 1):
            proof = merkle.consistency_proof(tree, old, size)
            assert merkle.is_consistent(old, tree(0, old), size, root, proof)
            assert not merkle.is_consistent(old, bytes(32), size, root, proof)
            assert not merkle.is_consistent(old, tree(0, old), size, root, [*proof, root])
            assert not old or not merkle.is_consistent(old, tree(0, old), size, bytes(32), proof)
        assert not merkle.is_consistent(size + 1, root, size, root, [])


def test_the_paths_of_tiles():
    paths = {"tile/0/x001/x234/067": Tile(0, 1_234_067), "tile/entries/000.p/5": Tile(None, 0, 5)}
    assert {path: tiles.tile_at(path) for path in paths} == paths
    for path in (
        "0/1",
        "00/001",
        "0/x000/001",
        "0/001.p/0",
        "0/001.p/256",
        "0/001.p/05",
        "0/001/002",
        "x/001",
    ):
        assert tiles.tile_at(f"tile/{path}") is None
    last = [Tile(0, 273, 112), Tile(1, 1, 17), Tile(2, 0, 1)]
    assert all(
        tile.is_within(70_000) and not tile._replace(width=tile.width + 1).is_within(70_000) for tile in last
    )


def test_bundles():
    assert tiles.bundled([b"ab", b"c"]) == b"\0\2ab\0\1c"
    assert tiles.unbundled(b"\0\2ab\0\1c") == [b"ab", b"c"]
    with pytest.raises(ValueError, match="cut short"):
        tiles.unbundled(b"\0\2ab\0")


def test_a_signature_holds_for_its_key_name_and_text_alone():
    assert notes.checkpoint_from(str(CHECKPOINT)) == CHECKPOINT
    assert CHECKPOINT.is_signed_by_any([SIGNER.public_key])
    assert not CHECKPOINT.is_signed_by_any([Signer("22" * 32).public_key])
    for old, new in (("\n7\n", "\n8\n"), ("games.", "other.")):
        assert not notes.checkpoint_from(str(CHECKPOINT).replace(old, new)).is_signed_by_any(
            [SIGNER.public_key]
        )


def test_a_cosignature_and_a_signature_cannot_stand_for_each_other():
    witness = Cosigning("witness.example")
    cosigned = witness.cosigned(CHECKPOINT)
    assert cosigned.signature_by(notes.witness_key_from(str(witness.key))) == cosigned.signatures[1]
    own = notes.witness_key_from(str(notes.log_key(CHECKPOINT.origin, SIGNER.public_key)))
    assert cosigned.signature_by(own) is None
    assert witness.cosigned(cosigned) == cosigned


@pytest.mark.parametrize(
    ("old", "new"), [("\n7\n", "\n07\n"), ("\n\n", "\n"), ("—", "-"), ("=\n\n", "\n\n"), ("games", "\x1b")]
)
def test_what_is_not_a_checkpoint(old, new):
    with pytest.raises(ValueError, match="checkpoint"):
        notes.checkpoint_from(str(CHECKPOINT).replace(old, new))


def test_a_proof_as_text():
    tree = tree_of(LEAVES[:7])
    checkpoint = notes.checkpoint_of("log", 7, tree(0, 7)).signed(SIGNER)
    proof = Proof(LEAVES[4], 4, merkle.inclusion_proof(tree, 4, 7), checkpoint)
    assert proof_from(str(proof)) == proof
    assert proof.holds() and not proof._replace(place=5).holds()
