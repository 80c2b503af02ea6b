"""Parsing a workload, and its canonical name."""

import pytest

from gapsbench.common.errors import InputError
from gapsbench.inputs.workload import Workload


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Default", "default"),
        ("message_bytes=32+hit_rate=0", "default"),
        ("hit_rate=100%", "warm_cache"),
        ("hit_rate = 12.5 %", "hit_rate=0.125"),
        ("hit_rate=0.01%", "hit_rate=0.0001"),
        ("cipher=SM4 + message_bytes=2^10+fixed_key", "fixed_key+message_bytes=1024+cipher=sm4"),
    ],
)
def test_one_workload_has_one_name(written, name):
    assert str(Workload.parse(written)) == name
    assert Workload.parse(name) == Workload.parse(written)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hit_rate=50", "from 0 to 1"),
        ("hit_rate=0.005%", "steps of 0.01%"),
        ("hit_rate=nan", "from 0 to 1"),
        ("hit_rate", "write 'hit_rate=VALUE'"),
        ("fixed_key=on", "write 'fixed_key'"),
        ("warm_cache+hit_rate=0.5", "two values"),
        ("id_bytes=2^20", "8 to 65,536 bytes"),
        ("cipher=sm3", "Did you mean 'sm4'?"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as error:
        Workload.parse(text)
    assert message in str(error.value)
