"""Tests the check of a signer whose nonces no other kernel can repeat."""

import numpy as np
import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks import own_nonces
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.round_trip import RoundTrip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.runner.client import Session
from tests.support import target

ITEMS = range(40)


@pytest.fixture(params=["sm2.sign", "ecdsa_p256.sign"])
def input_cache(request):
    units = {
        n: build.unit(n, HELPER_VARIANT, target("cpu")) for n in protocols.helpers_of(request.param)
    }
    runner = build.runner(target("cpu"))
    build.run_all([runner, *units.values()])
    paths = {name: unit.path for name, unit in units.items()}
    with Session(runner.path, list(paths.values())) as session:
        yield InputCache(SeededInputs(1, request.param, Workload()), Helpers(session, paths))


def _signed(input_cache, repeated=False):
    inputs = input_cache.inputs
    nonces = inputs.numbers("others", ITEMS).copy()
    nonces[30] = nonces[4 if repeated else 30]
    request = RoundTrip(inputs, ITEMS, input_cache.run_helper).request | {"nonce": nonces}
    return inputs.layout.output.pack_columns(input_cache.run_helper(inputs.operation, request))


def test_valid_signatures_count_as_those_of_the_default_generator(input_cache):
    theirs = _signed(input_cache)
    records = own_nonces.canonical(input_cache, theirs)
    assert not np.array_equal(records, theirs)
    assert records[-1].tobytes() == round_trip.expected_output(input_cache.inputs, ITEMS[-1])


def test_a_wrong_signature_is_named(input_cache):
    records = _signed(input_cache)
    records[35, 40] ^= 1
    with pytest.raises(WrongOutputError, match=r"item 35 .*does not verify"):
        own_nonces.canonical(input_cache, records)


def test_a_nonce_that_is_used_twice_is_named(input_cache):
    with pytest.raises(WrongOutputError, match=r"item 30 .*the nonce of item 4\b"):
        own_nonces.canonical(input_cache, _signed(input_cache, repeated=True))
