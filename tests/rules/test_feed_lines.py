import json

import pytest

from ninelives.projections.feed_payload import DisputeSummary, pack_payload, payload_of, unpack_payload
from ninelives.projections.summary import Summary
from tests.rules import played
from tests.support.table import Table


def line():
    table = Table("", "", "")
    table.concede(2)
    return json.loads(
        pack_payload(payload_of(table.state)._replace(disputes=[DisputeSummary("d1", 5, False)]))
    )


def unpacked(line):
    return unpack_payload(json.dumps(line).encode())


def test_every_honest_line_is_read():
    for draft in (draft for seed in range(15) for draft in played.game(seed)):
        packed = pack_payload(payload_of(draft.state))
        assert pack_payload(unpack_payload(packed)) == packed
    assert unpacked(line()).disputes == [("d1", 5, False)]


@pytest.mark.parametrize("name", Summary._fields)
def test_a_line_with_a_value_of_the_wrong_kind_is_not(name):
    for wrong in (1.5, {"a": 1}, [[]], [{}, {}, {}]):
        damaged = line()
        damaged[1][Summary._fields.index(name)] = wrong
        assert unpacked(damaged) is None


def test_nor_is_one_with_a_seat_that_nobody_has_or_a_damaged_dispute():
    no_such_seat, dispute = line(), line()
    no_such_seat[1][Summary._fields.index("waiting_for")] = [3]
    dispute[2][0][1] = "soon"
    assert (unpacked(no_such_seat), unpacked(dispute)) == (None, None)
