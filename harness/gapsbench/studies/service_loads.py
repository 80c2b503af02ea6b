"""The key `service` of a study, which describes the loads that are put on a server."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

from pydantic import model_validator

from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import whole_number
from gapsbench.common.yaml_models import Real, Seconds, Whole, YamlModel, one_or_more, within
from gapsbench.results.schema import ECHO, POLICIES, Load
from gapsbench.service.wire import MAX_FRAME_ITEMS
from gapsbench.studies.study_keys import Sizes

_MAX_CONNECTIONS = 2**15
_MAX_RATE = 10**9
_QUICK_VALUES = 2  # `--quick` keeps this many values of each list.
_QUICK_SECONDS = 0.2

_Policies = Annotated[
    list[str], one_or_more(lambda text: choose("policy", text, [*POLICIES, ECHO]))
]


class Loads(YamlModel):
    """The loads of one entry: one for each combination of policy, connections, packing and rate."""

    policy: _Policies = ["gpu"]
    connections: Sizes = [1]
    packing: Sizes = [1]
    rate: Annotated[list[int], one_or_more(whole_number, _MAX_RATE)] = [0]
    burst: Annotated[Whole, within(1, 2**16)] = 1
    zipf: Annotated[Real, within(0, 10)] = 0
    seconds: Annotated[Seconds, within(0.01, 600)] = 0.5
    together: bool = False

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if max(self.connections) > _MAX_CONNECTIONS:
            raise InputError(f"a load has at most {_MAX_CONNECTIONS:,} `connections:`.")
        if max(self.packing) > MAX_FRAME_ITEMS:
            raise InputError(f"a frame holds at most {MAX_FRAME_ITEMS:,} items: lower `packing:`.")
        if max(self.rate) > _MAX_RATE:
            raise InputError("a `rate:` is at most 1e9 items a second.")
        if self.burst > 1 and 0 in self.rate:
            raise InputError("`burst:` needs a `rate:`, since a closed loop has no arrivals.")
        return self

    @property
    def count(self) -> int:
        return len(self.policy) * len(self.connections) * len(self.packing) * len(self.rate)

    def each(self, operations: list[str]) -> Iterator[Load]:
        if self.together and len(operations) == 1:
            raise InputError(f"`together:` needs more operations than {operations[0]} alone.")
        if self.together and max(self.connections) * len(operations) > _MAX_CONNECTIONS:
            raise InputError(
                f"with `together:`, each of the {len(operations)} operations has its own "
                f"`connections:`, and a server takes at most {_MAX_CONNECTIONS:,} in all."
            )
        common = self.model_dump(include={"burst", "zipf", "seconds"})
        common["together"] = tuple(operations) if self.together else ()
        for policy, packing, connections, rate in product(
            self.policy, self.packing, self.connections, self.rate
        ):
            yield Load(policy=policy, packing=packing, connections=connections, rate=rate, **common)

    def quick(self) -> "Loads":
        lists = {
            key: getattr(self, key)[:_QUICK_VALUES] for key in ("connections", "packing", "rate")
        }
        return self.model_copy(update=lists | {"seconds": min(self.seconds, _QUICK_SECONDS)})
