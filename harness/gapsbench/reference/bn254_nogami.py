"""Nogami's BN254, y^2 = x^3 + 2, which only MCL runs. Its values are encoded as SM9's are."""

from functools import cache

from gapsbench.reference.bn_curve import BnCurve

NOGAMI = BnCurve(t=-(2**62 + 2**55 + 1), u_squared=-1, xi_minus_u=1, twist=1)

# The generators of MCL's test vector.
P1 = (NOGAMI.q - 1).to_bytes(32) + (1).to_bytes(32)
P2 = b"".join(
    number.to_bytes(32)
    for number in (
        4168783608814932154536427934509895782246573715297911553964171371032945126671,
        12723517038133731887338407189719511622662176727675373276651903807414909099441,
        7937318970632701341203597196594272556916396164729705624521405069090520231616,
        13891744915211034074451795021214165905772212241412891944830863846330766296736,
    )
)


@cache
def pairing(g1: bytes, g2: bytes) -> bytes:
    """The pairing that MCL computes, which is the power 2t(6t^2 + 3t + 1) of the standard one."""
    t = NOGAMI.t
    return NOGAMI.power(NOGAMI.pairing(g1, g2), 2 * t * (6 * t**2 + 3 * t + 1) % NOGAMI.n)
