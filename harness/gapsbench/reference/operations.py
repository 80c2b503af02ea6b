"""Each operation of operations.yaml, on canonical bytes."""

from collections.abc import Callable
from functools import partial

from gapsbench.catalog import catalog
from gapsbench.reference import bn254, issue_rates, signatures, sm9, sm9_curve
from gapsbench.reference.nonces import Nonces, given_nonce
from gapsbench.reference.prime_curves import CURVES
from gapsbench.reference.sm9_field import Element, N, Q
from gapsbench.reference.symmetric import sm3, sm4_ctr, sm4_ecb


def _add(a: bytes, b: bytes) -> bytes:
    return (Element.decode(a) + Element.decode(b)).encode()


def _multiply(a: bytes, b: bytes) -> bytes:
    return (Element.decode(a) * Element.decode(b)).encode()


def _add_points(a: bytes, b: bytes) -> bytes:
    return sm9_curve.encode(sm9_curve.add(sm9_curve.decode(a), sm9_curve.decode(b)), len(a))


def _multiply_point(point: bytes, scalar: bytes) -> bytes:
    return sm9_curve.encode(
        sm9_curve.multiply(sm9_curve.decode(point), int.from_bytes(scalar)), len(point)
    )


def _power(base: bytes, scalar: bytes) -> bytes:
    return (Element.decode(base) ** int.from_bytes(scalar)).encode()


def _pairing(g1: bytes, g2: bytes) -> bytes:
    return sm9_curve.pairing(sm9_curve.decode(g1), sm9_curve.decode(g2)).encode()


def _multiply_adds(a: bytes) -> bytes:
    """Sixteen times: add the even limbs of q, times the sum's second limb."""
    total, limb = int.from_bytes(a), 2**32 - 1
    even_limbs = Q & sum(limb << 64 * i for i in range(4))
    for _ in range(16):
        total += even_limbs * (total >> 32 & limb)
    return (total % 2**256).to_bytes(32)


_FIELDS = ("fq", "fq2", "fq6", "fq12")
_CURVES = ("g1", "g2")

# These take their fields in order, the table's first.
PRIMITIVES: dict[str, Callable[..., bytes]] = {
    **{f"{field}.add": _add for field in _FIELDS},
    **{f"{field}.mul": _multiply for field in _FIELDS},
    **{f"{field}.sqr": lambda a: _multiply(a, a) for field in _FIELDS},
    **{f"{group}.add": _add_points for group in _CURVES},
    **{f"{group}.dbl": lambda a: _add_points(a, a) for group in _CURVES},
    **{f"{group}.{mul}": _multiply_point for group in _CURVES for mul in ("mul", "mul_fixed")},
    "gt.exp": _power,
    "gt.exp_fixed": _power,
    "miller": _pairing,  # Its canonical form: after the final exponentiation.
    "final_exp": lambda value: sm9_curve.final_exponentiation(Element.decode(value)).encode(),
    "hard_part": lambda value: sm9_curve.hard_part(Element.decode(value)).encode(),
    "pairing": _pairing,
    **dict.fromkeys(["miller_fixed", "pairing_fixed"], lambda g2, g1: _pairing(g1, g2)),
    **{f"bn254.{group}.{mul}": bn254.multiply for group in _CURVES for mul in ("mul", "mul_fixed")},
    "bn254.gt.exp": bn254.power,
    "bn254.gt.exp_fixed": bn254.power,
    "bn254.pairing": bn254.pairing,
    **{f"{name}.fq_mul": c.product for name, c in CURVES.items()},
    **{f"{name}.{mul}": c.multiple for name, c in CURVES.items() for mul in ("mul", "mul_fixed")},
    **{n: partial(issue_rates.link, n) for n in catalog.operations() if n.startswith("issue.")},
    "ceiling": _multiply_adds,
    "copy": bytes,
}

SCHEMES: dict[str, Callable[..., sm9.Values]] = {
    "sm3.hash": lambda message: {"digest": sm3(message)},
    "sm4.ecb": lambda key, data: {"data": sm4_ecb(key, data)},
    "sm4.ecb_decrypt": lambda key, data: {"data": sm4_ecb(key, data, decrypt=True)},
    "sm4.ctr": lambda key, counter, data: {"data": sm4_ctr(key, counter, data)},
    "sm9.sign_setup": partial(sm9.setup, sm9_curve.P2),
    "sm9.enc_setup": partial(sm9.setup, sm9_curve.P1),
    "sm9.sign_keygen": partial(sm9.keygen, sm9_curve.P1),
    "sm9.enc_keygen": partial(sm9.keygen, sm9_curve.P2),
    "sm9.exch_keygen": partial(sm9.keygen, sm9_curve.P2),
    "sm9.sign": sm9.sign,
    "sm9.verify": sm9.verify,
    "sm9.encap": sm9.encap,
    "sm9.decap": sm9.decap,
    "sm9.encrypt": sm9.encrypt,
    "sm9.decrypt": sm9.decrypt,
    "sm9.exch_message": sm9.exch_message,
    "sm9.exch_key": sm9.exch_key,
    "sm2.sign": signatures.sm2_sign,
    "sm2.verify": signatures.sm2_verify,
    **{f"ecdsa_{name}.sign": partial(signatures.ecdsa_sign, c) for name, c in CURVES.items()},
    **{f"ecdsa_{name}.verify": partial(signatures.ecdsa_verify, c) for name, c in CURVES.items()},
}


def order_of(name: str) -> int:
    """What an operation's nonces are below."""
    return signatures.SIGNERS[name].n if name in signatures.SIGNERS else N


def evaluate(
    name: str, values: sm9.Values, links: int = 1, stream: Nonces | None = None
) -> sm9.Values:
    """`stream` stands in for an empty nonce. A scheme may raise RefusedError."""
    operation = catalog.operations()[name]
    kinds = operation.table | operation.input
    if name in PRIMITIVES:
        value, *rest = (values[field] for field in kinds)
        for _ in range(links):
            value = PRIMITIVES[name](value, *rest)
        return dict.fromkeys(operation.output, value)
    arguments: dict[str, object] = {}
    for field, kind in kinds.items():
        if kind == "nonce":
            given = values[field]
            arguments["nonces"] = given_nonce(given, order_of(name)) if given else stream
        elif kind != "derived_g":
            arguments[field] = values[field]
    return SCHEMES[name](**arguments)
