"""Tests that every reply of a load is checked, also where the server draws the nonce."""

import numpy as np
import pytest

from gapsbench.checks.input_cache import InputCache
from gapsbench.common.errors import WrongOutputError
from gapsbench.service import kept_replies, load_generator
from gapsbench.service.load_generator import CannotLoadError, RequestPool
from tests.service.servers import ONE_CONNECTION, served, spoiling

_SHORT = ONE_CONNECTION.model_copy(update={"seconds": 0.05})
_SIGNER = "ecdsa_p256.sign"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (_SIGNER, "does not verify"),
        ("sm2.sign", "does not verify"),
        ("sm9.sign", "does not verify"),
        ("sm9.encap", "keys differ"),
        ("sm9.encrypt", "tag does not match"),
        ("sm9.exch_message", "not a finite point"),
    ],
)
def test_one_wrong_bit_in_one_reply_gives_no_time(name, cause):
    with served(name, 1) as (generator, (running,)):
        generator.run([running.port], _SHORT, 1)  # Right replies pass.
        with spoiling(running.port, 0, -1) as port, pytest.raises(WrongOutputError, match=cause):
            generator.run([port], _SHORT, 1)


def test_a_wrong_reply_is_found_in_a_late_window_of_a_second_server():
    """Each turn sends a frame, so the sixth frame comes in the sixth turn at the latest."""
    with served(_SIGNER, 1) as (generator, (running,)), spoiling(running.port, 5, -1) as port:  # noqa: SIM117
        with pytest.raises(WrongOutputError, match="does not verify"):
            generator.run([running.port, port], _SHORT, 6)


def test_every_byte_of_a_reply_counts_in_any_batch(monkeypatch):
    monkeypatch.setattr(load_generator, "_CHECKED_BYTES", 400)  # Two or three items.
    with served("sm9.encap") as (generator, _):
        pool, drawn = generator.pools[0], np.array([3, 3, 0, 2, 1], np.uint32)
        pool.check_replies(drawn, pool.replies[drawn])
        for byte in (0, 4, 68, 72):  # The status, the ciphertext, the key's length and the key.
            replies = pool.replies[drawn]
            replies[-1, byte] ^= 1
            with pytest.raises(WrongOutputError, match="item 1 "):
                pool.check_replies(drawn, replies)


@pytest.mark.parametrize("name", [_SIGNER, "sm9.encap"])
def test_checking_makes_no_key_again(name, monkeypatch):
    asked, real = [], InputCache.run_helper

    def recording(input_cache, operation, columns):
        asked.append(operation)
        return real(input_cache, operation, columns)

    monkeypatch.setattr(InputCache, "run_helper", recording)
    with served(name) as (generator, _):
        asked.clear()
        generator.pools[0].check_replies(
            np.array([2, 2], np.uint32), generator.pools[0].replies[[2, 2]]
        )
    assert set(asked) == {"ecdsa_p256.verify" if name == _SIGNER else "sm9.decap"}


def test_a_load_that_outgrows_its_memory_runs_again_and_keeps_all(monkeypatch):
    monkeypatch.setattr(kept_replies, "_FIRST_BYTES", 10)
    checked = []
    monkeypatch.setattr(
        RequestPool, "check_replies", lambda _, drawn, __: checked.append(len(drawn))
    )
    load = _SHORT.model_copy(update={"connections": 3})
    with served(_SIGNER, 1) as (generator, (running,)):
        assert generator.pools[0].kept.capacity == 1
        (outcome,) = generator.run([running.port], load, 2)
    (count,) = checked
    assert count >= load.packing * max(outcome.answered, load.connections)


def test_a_load_whose_replies_cannot_all_be_kept_is_refused(monkeypatch):
    monkeypatch.setattr(kept_replies, "max_file_bytes", lambda: 100)
    with (
        served(_SIGNER, 1) as (generator, (running,)),
        pytest.raises(CannotLoadError, match="a quarter of the memory"),
    ):
        generator.run([running.port], ONE_CONNECTION.model_copy(update={"seconds": 600}), 2)


def test_a_containers_quota_bounds_the_memory(study_file):
    assert kept_replies.max_file_bytes(study_file("4000\n")) == 1000
    assert kept_replies.max_file_bytes(study_file("max\n")) > 1000
