"""The curve BN254, y^2 = x^3 + 2 with t = -(2^62 + 2^55 + 1), on which MCL is also measured.

Fq2 = Fq[i] / (i^2 + 1) and Fq12 = Fq2[w] / (w^6 - 1 - i). Bytes are laid out as SM9's.
"""

from functools import cache

from gapsbench.reference import double_and_add

T = -(2**62 + 2**55 + 1)
Q = 36 * T**4 + 36 * T**3 + 24 * T**2 + 6 * T + 1
N = Q - 6 * T**2

Fq2 = tuple[int, int]  # Also holds an element of Fq.
Fq12 = list[Fq2]  # By powers of w.
Point = tuple[Fq2, Fq2]

_ZERO, _ONE, _XI = (0, 0), (1, 0), (1, 1)
_ORDER = (5, 2, 4, 1, 3, 0)

# The generators of MCL's test vector.
P1 = (Q - 1).to_bytes(32) + (1).to_bytes(32)
P2 = b"".join(
    number.to_bytes(32)
    for number in (
        4168783608814932154536427934509895782246573715297911553964171371032945126671,
        12723517038133731887338407189719511622662176727675373276651903807414909099441,
        7937318970632701341203597196594272556916396164729705624521405069090520231616,
        13891744915211034074451795021214165905772212241412891944830863846330766296736,
    )
)


def _sub(a: Fq2, b: Fq2) -> Fq2:
    return (a[0] - b[0]) % Q, (a[1] - b[1]) % Q


def _mul(a: Fq2, b: Fq2) -> Fq2:
    return (a[0] * b[0] - a[1] * b[1]) % Q, (a[0] * b[1] + a[1] * b[0]) % Q


def _div(a: Fq2, b: Fq2) -> Fq2:
    scale = pow(b[0] ** 2 + b[1] ** 2, -1, Q)
    return _mul(a, (b[0] * scale, -b[1] * scale))


def _product(f: Fq12, g: Fq12) -> Fq12:
    real, imaginary = [0] * 12, [0] * 12
    for j, (a, b) in enumerate(f):
        for k, (c, d) in enumerate(g, j):
            real[k] += a * c - b * d
            imaginary[k] += a * d + b * c
    sums = zip(real[:6], imaginary[:6], real[6:], imaginary[6:], strict=True)
    return [((a + c - d) % Q, (b + c + d) % Q) for a, b, c, d in sums]


def _power(f: Fq12, exponent: int) -> Fq12:
    return double_and_add.multiply(_product, [_ONE] + [_ZERO] * 5, f, exponent)


def _read(data: bytes) -> Fq2:
    return int.from_bytes(data[-32:]), int.from_bytes(data[:-32])


def _write(a: Fq2, size: int = 64) -> bytes:
    return (a[1].to_bytes(32) + a[0].to_bytes(32))[-size:]


def _point(data: bytes) -> Point:
    return _read(data[: len(data) // 2]), _read(data[len(data) // 2 :])


def _add(a: Point, b: Point) -> tuple[Point, Fq2]:
    """The sum of points that are not opposite, and the slope of their line."""
    if a == b:
        slope = _div(_mul((3, 0), _mul(a[0], a[0])), _mul((2, 0), a[1]))
    else:
        slope = _div(_sub(b[1], a[1]), _sub(b[0], a[0]))
    x = _sub(_sub(_mul(slope, slope), a[0]), b[0])
    return (x, _sub(_mul(slope, _sub(a[0], x)), a[1])), slope


def multiply(point: bytes, scalar: bytes) -> bytes:
    """For a scalar that is no multiple of N."""
    k, infinity = int.from_bytes(scalar) % N, (_ZERO, _ZERO)
    result = double_and_add.multiply(lambda a, b: _add(a, b)[0], infinity, _point(point), k)
    return b"".join(_write(coordinate, len(point) // 2) for coordinate in result)


def _read_fq12(data: bytes) -> Fq12:
    return [_read(data[64 * _ORDER.index(k) :][:64]) for k in range(6)]


def _write_fq12(f: Fq12) -> bytes:
    return b"".join(_write(f[k]) for k in _ORDER)


def product(a: bytes, b: bytes) -> bytes:
    """In Fq, Fq2 or Fq12."""
    if len(a) <= 64:
        return _write(_mul(_read(a), _read(b)), len(a))
    return _write_fq12(_product(_read_fq12(a), _read_fq12(b)))


def power(base: bytes, scalar: bytes) -> bytes:
    return _write_fq12(_power(_read_fq12(base), int.from_bytes(scalar)))


def _frobenius(point: Point) -> Point:
    """Of the point (x w^2, y w^3)."""
    gamma = _power([_XI] + [_ZERO] * 5, (Q - 1) // 6)[0]  # w^(q - 1)
    x, y = ((a, -b) for a, b in point)
    return _mul(_mul(x, gamma), gamma), _mul(_mul(_mul(y, gamma), gamma), gamma)


def _negated(point: Point) -> Point:
    return point[0], _sub(_ZERO, point[1])


@cache
def pairing(g1: bytes, g2: bytes) -> bytes:
    """The optimal ate pairing, raised as MCL's is to 2t(6t^2 + 3t + 1)."""
    (x, y), q = _point(g1), _point(g2)

    def step(f: Fq12, a: Point, b: Point) -> tuple[Fq12, Point]:
        total, slope = _add(a, b)
        line = [y, _sub(_ZERO, _mul(slope, x)), _ZERO, _sub(_mul(slope, a[0]), a[1]), _ZERO, _ZERO]
        return _product(f, line), total

    f, t = [_ONE] + [_ZERO] * 5, q
    for bit in bin(-(6 * T + 2))[3:]:
        f, t = step(_product(f, f), t, t)
        if bit == "1":
            f, t = step(f, t, q)
    # The loop count is negative. Negating w inverts f, up to what the final power removes.
    f, t = [_sub(_ZERO, a) if k % 2 else a for k, a in enumerate(f)], _negated(t)
    f, t = step(f, t, _frobenius(q))
    f, t = step(f, t, _negated(_frobenius(_frobenius(q))))
    return _write_fq12(_power(f, (Q**12 - 1) // N * (2 * T * (6 * T**2 + 3 * T + 1) % N)))
