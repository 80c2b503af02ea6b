"""Maps each operation of variants/operations.yaml to its reference, on canonical bytes.

PRIMITIVES holds the operations on numbers and group elements that have one output. They must also
answer for zero and for infinity. Every other operation goes into SCHEMES.
"""

from collections.abc import Callable
from functools import partial

from gapsbench.catalog import catalog
from gapsbench.reference import bn254_nogami, issue_rates, signatures, sm9
from gapsbench.reference.bn_curve import BnCurve
from gapsbench.reference.nonces import Nonces, Values, given_nonce
from gapsbench.reference.prime_curves import CURVES
from gapsbench.reference.sm9_curve import P1, P2, SM9, N
from gapsbench.reference.symmetric import sm3, sm4_ctr, sm4_ecb

_FIELDS = ("fq", "fq2", "fq6", "fq12")


def _group_operations(prefix: str, curve: BnCurve) -> dict[str, Callable[..., bytes]]:
    """Scalar multiplication in G1 and G2 and the power in GT, of any base and of a fixed one."""
    operations = {
        "g1.mul": lambda point, scalar: curve.multiply_point(point, int.from_bytes(scalar)),
        "g2.mul": lambda point, scalar: curve.multiply_point(point, int.from_bytes(scalar)),
        "gt.exp": lambda base, scalar: curve.power(base, int.from_bytes(scalar)),
    }
    return {prefix + name + end: f for name, f in operations.items() for end in ("", "_fixed")}


# Each function takes the operation's fields in their declared order, those of `table` first.
PRIMITIVES: dict[str, Callable[..., bytes]] = {
    **{f"{field}.add": SM9.sum for field in _FIELDS},
    **{f"{field}.mul": SM9.product for field in _FIELDS},
    **{f"{field}.sqr": lambda a: SM9.product(a, a) for field in _FIELDS},
    **dict.fromkeys(["g1.add", "g2.add"], SM9.add_points),
    **dict.fromkeys(["g1.dbl", "g2.dbl"], lambda a: SM9.add_points(a, a)),
    **_group_operations("", SM9),
    # A Miller value is compared after the final exponentiation, which makes it a pairing.
    **dict.fromkeys(["miller", "pairing"], SM9.pairing),
    **dict.fromkeys(["miller_fixed", "pairing_fixed"], lambda g2, g1: SM9.pairing(g1, g2)),
    "final_exp": SM9.final_exponentiation,
    "hard_part": SM9.hard_part,
    **_group_operations("bn254_nogami.", bn254_nogami.NOGAMI),
    "bn254_nogami.pairing": bn254_nogami.pairing,
    **{f"{name}.fq_mul": c.product for name, c in CURVES.items()},
    **{f"{name}.{mul}": c.multiple for name, c in CURVES.items() for mul in ("mul", "mul_fixed")},
    **{n: partial(issue_rates.link, n) for n in catalog.operations() if n.startswith("issue.")},
    "ceiling": issue_rates.ceiling_link,
    "copy": bytes,
}

# Each function takes the fields by name, and returns the output fields. In place of a field of the
# type `nonce`, it takes `nonces`.
SCHEMES: dict[str, Callable[..., Values]] = {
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
        value, *rest = (values[field] for field in types)
        for _ in range(links):
            value = PRIMITIVES[name](value, *rest)
        return dict.fromkeys(operation.output, value)
    arguments: dict[str, object] = {}
    for field, type_name in types.items():
        if type_name == "nonce":
            given = values[field]
            arguments["nonces"] = given_nonce(given, order_of(name)) if given else stream
        elif type_name != "derived_g":
            arguments[field] = values[field]
    return SCHEMES[name](**arguments)
