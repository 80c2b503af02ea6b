"""Maps each operation of variants/operations.yaml to its reference, on canonical bytes.

PRIMITIVES holds the operations on numbers and group elements that have one output. They must also
answer for zero and for infinity. Every other operation goes into SCHEMES.
"""

from collections.abc import Callable
from functools import partial

from gapsbench.catalog import catalog
from gapsbench.reference import issue_rates, signatures, sm9, untrusted
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.curve_table import CurveTable
from gapsbench.reference.nonces import Nonces, Values, given_nonce
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.prime_curves import CURVES
from gapsbench.reference.sm9_curve import P1, P2, N
from gapsbench.reference.symmetric import sm3, sm4_ctr, sm4_ecb

# A primitive takes the operation's fields in their declared order, those of `table` first.
_Primitives = dict[str, Callable[..., bytes]]
# A scheme takes the fields by name, and returns the output fields. In place of a field of the type
# `nonce`, it takes `nonces`.
_Schemes = dict[str, Callable[..., Values]]

_FIELDS = ("fq", "fq2", "fq6", "fq12")


def _curve_primitives(curve_name: str, curve: PairingCurve) -> _Primitives:
    """The operations that every pairing curve has."""

    def multiple(point: bytes, scalar: bytes) -> bytes:
        return curve.multiply_point(point, int.from_bytes(scalar))

    def power(base: bytes, scalar: bytes) -> bytes:
        return curve.power(base, int.from_bytes(scalar))

    primitives: _Primitives = {
        **{f"{field}.add": curve.sum for field in _FIELDS},
        **{f"{field}.mul": curve.product for field in _FIELDS},
        **{f"{field}.sqr": lambda a: curve.product(a, a) for field in _FIELDS},
        **dict.fromkeys(["g1.add", "g2.add"], curve.add_points),
        **dict.fromkeys(["g1.dbl", "g2.dbl"], lambda a: curve.add_points(a, a)),
        **dict.fromkeys(["g1.mul", "g1.mul_fixed", "g2.mul", "g2.mul_fixed"], multiple),
        **dict.fromkeys(["gt.exp", "gt.exp_fixed"], power),
        # A Miller value is compared after the final exponentiation, which makes it a pairing.
        **dict.fromkeys(["miller", "pairing"], curve.pairing),
        **dict.fromkeys(["miller_fixed", "pairing_fixed"], lambda g2, g1: curve.pairing(g1, g2)),
        "final_exp": curve.final_exponentiation,
        "hard_part": curve.hard_part,
    }
    return {catalog.on_curve(curve_name, name): f for name, f in primitives.items()}


_OTHER_PRIMITIVES: _Primitives = {
    **{
        name: function
        for name, function in _curve_primitives("bn254_nogami", NOGAMI).items()
        if name in catalog.operations()
    },
    **{f"{name}.fq_mul": c.product for name, c in CURVES.items()},
    **{f"{name}.{mul}": c.multiple for name, c in CURVES.items() for mul in ("mul", "mul_fixed")},
    **{n: partial(issue_rates.link, n) for n in catalog.operations() if n.startswith("issue.")},
    "ceiling": issue_rates.ceiling_link,
    "copy": bytes,
}
PRIMITIVES = CurveTable(_curve_primitives, _OTHER_PRIMITIVES)


def _curve_schemes(curve_name: str, curve: PairingCurve) -> _Schemes:
    schemes: _Schemes = {
        "g1.is_member": untrusted.point_is_member,
        "g2.is_member": untrusted.point_is_member,
        "gt.is_member": untrusted.gt_is_member,
        "pairing_check": untrusted.pairing_check,
        "pairing_check_fixed": untrusted.pairing_check,
    }
    return {catalog.on_curve(curve_name, name): partial(f, curve) for name, f in schemes.items()}


_OTHER_SCHEMES: _Schemes = {
    "sm3.hash": lambda message: {"digest": sm3(message)},
    "sm4.ecb": lambda key, data: {"data": sm4_ecb(key, data)},
    "sm4.ecb_decrypt": lambda key, data: {"data": sm4_ecb(key, data, decrypt=True)},
    "sm4.ctr": lambda key, counter, data: {"data": sm4_ctr(key, counter, data)},
    "sm9.sign_setup": partial(sm9.setup, P2),
    "sm9.enc_setup": partial(sm9.setup, P1),
    "sm9.sign_keygen": partial(sm9.keygen, P1),
    "sm9.enc_keygen": partial(sm9.keygen, P2),
    "sm9.exch_keygen": partial(sm9.keygen, P2),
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
SCHEMES = CurveTable(_curve_schemes, _OTHER_SCHEMES)


def order_of(name: str) -> int:
    """The order of an operation's group, which its nonces must be below."""
    return signatures.SIGNERS[name].n if name in signatures.SIGNERS else N


def evaluate(name: str, values: Values, links: int = 1, stream: Nonces | None = None) -> Values:
    """Computes one item. A scheme raises RefusedError where its standard reports an error.

    A primitive is applied `links` times, each time with the last result as its first field. A
    scheme whose nonce is empty draws from `stream`.
    """
    operation = catalog.operations()[name]
    types = operation.table | operation.input
    if name in PRIMITIVES:
        primitive, (value, *rest) = PRIMITIVES[name], (values[field] for field in types)
        for _ in range(links):
            value = primitive(value, *rest)
        return dict.fromkeys(operation.output, value)
    arguments: dict[str, object] = {}
    for field, type_name in types.items():
        if type_name == "nonce":
            given = values[field]
            arguments["nonces"] = given_nonce(given, order_of(name)) if given else stream
        elif type_name != "derived_g":
            arguments[field] = values[field]
    return SCHEMES[name](**arguments)
