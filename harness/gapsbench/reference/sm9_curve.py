"""The curve of SM9, y^2 = x^3 + 5, and the generators of its groups (GM/T 0044.5-2016)."""

from gapsbench.reference.bn_curve import BnCurve

SM9 = BnCurve(t=0x600000000058F98A, u_squared=-2, xi_minus_u=0, twist=-1)
Q, N = SM9.q, SM9.n

P1 = bytes.fromhex(
    "93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd"
    "21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616"
)
P2 = bytes.fromhex(
    "85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141"
    "3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b"
    "17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96"
    "a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7"
)
