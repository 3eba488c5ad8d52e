from collections import namedtuple

from function.server.turns import TURN_SECONDS, Turns, keys_of
from tests.bench.workloads import requests

Call = namedtuple("Call", "key size number")


def test_one_input_has_one_key_whatever_the_order_of_its_maps():
    stream = requests(2, 3, inputs=5)
    keys = [keys_of(next(stream))[0] for _ in range(30)]
    assert len(set(keys)) == 5 and keys == keys[:5] * 6


def test_inputs_alternate_and_each_keeps_its_order():
    turns = Turns()
    for number, key in enumerate("aaaabbc"):
        turns.add(Call(key, 10, number))
    turns.discard(Call("a", 10, 1))
    assert (turns.count, turns.size) == (6, 60)
    taken = []
    while turns.count:
        taken.append(turns.take())
        turns.charge(taken[-1], TURN_SECONDS)
    assert [call.number for call in taken] == [0, 4, 6, 2, 5, 3]
    assert (turns.count, turns.size, turns.by_input) == (0, 0, {})
