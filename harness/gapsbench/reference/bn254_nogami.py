"""Nogami's BN254, which only the library MCL runs. Its values are encoded as SM9's are."""

from gapsbench.catalog.curves import Curve
from gapsbench.reference.pairing_curve import PairingCurve


class _WithPairingOfMcl(PairingCurve):
    def pairing(self, g1: bytes, g2: bytes) -> bytes:
        return self.power(super().pairing(g1, g2), self.library_power)


NOGAMI = _WithPairingOfMcl(
    Curve(
        title="Nogami's BN254",
        family="bn",
        t=-(2**62 + 2**55 + 1),
        b=2,
        u_squared=-1,
        xi_minus_u=1,
        twist="d",
        gt_order="over_fq4",
        # The generators are those of MCL's test vector.
        g1=("2523648240000001ba344d80000000086121000000000013a700000000000012", "1"),
        g2=(
            "093772aa06ea4acf488ce113f4a56aeb6c23264001c1501c1c59cd47faac6d0f",
            "1c2141648fed8ba0f2a3febe8b98509bf86398d1fd1050c88fc3d88be3d15db1",
            "118c5d037558e51efdd3cf3530d8c5cb65c52f9cf639ed6d81ddc6c16b76eec0",
            "1eb672f0d5335990c9b12f9839b1a8804393211b198237c5acfc4d69d51186a0",
        ),
    )
)
