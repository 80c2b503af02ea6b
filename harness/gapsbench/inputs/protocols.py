"""The protocols that make a measured operation's inputs and check its outputs.

A protocol is a generator that yields requests and is sent their outputs. The steps before the
measured one make its inputs. The steps after it are the checks of GAPS: signatures verify, both
parties derive one key, and an altered value is refused. round_trip.py runs the protocols.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.inputs import user_operations
from gapsbench.inputs.record_layout import OK, Column, Columns, column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.untrusted_values import curve_of, outsiders
from gapsbench.inputs.value_types import VALUE_TYPES, FixedBytes, Numbers, Sm4Block, word
from gapsbench.reference.signatures import SIGNERS

_ALTERED_ITEMS = 32  # Only this many items of each range are also tried with an altered value.


@dataclass(frozen=True)
class Request:
    operation: str
    columns: Columns
    # An altered request may be refused. If it is for the measured operation, that kernel gets it.
    altered: bool = False


Protocol = Generator[Request, Columns, None]


@dataclass
class BrokenItemError(Exception):
    offset: int  # The position of the item in its range.
    reason: str


def _equal(a: Column, b: Column) -> np.ndarray:
    return np.asarray((a == b).all(axis=1) if a.shape[1] == b.shape[1] else [False])


def _require(holds: np.ndarray, otherwise: str) -> None:
    if not holds.all():
        raise BrokenItemError(int(holds.argmin()), otherwise)


def _altered(operation: str, columns: Columns, field: str) -> Request:
    first_items = {name: rows[:_ALTERED_ITEMS] for name, rows in columns.items()}
    first_items[field] = first_items[field].copy()
    first_items[field][:, -1] ^= 1
    return Request(operation, first_items, altered=True)


def _fails(outputs: Columns) -> np.ndarray:
    return ~_equal(outputs["status"], column(OK))


def _choice(type_name: str, name: str) -> Column:
    return column(VALUE_TYPES[type_name].parse(name))


def _identities(inputs: SeededInputs, items: range, field: str = "id") -> Column:
    return inputs.byte_strings(field, items, inputs.workload.id_bytes)


def _users(inputs: SeededInputs, items: range) -> Columns:
    return {"id": _identities(inputs, range(1) if inputs.workload.fixed_key else items)}


def _messages(inputs: SeededInputs, items: range) -> Columns:
    return {"message": inputs.byte_strings("message", items, inputs.workload.message_bytes)}


def _single_step(inputs: SeededInputs, items: range) -> Protocol:
    """Requests the operation on random values. A group element is a multiple of the generator."""
    if (users := user_operations.LOADED.get(inputs.operation)) and users.random_input:
        drawn = [users.random_input(inputs.generator_of(item)) for item in items]
        joined = {field: b"".join(values[field] for values in drawn) for field in drawn[0]}
        yield Request(inputs.operation, {k: column(v, len(items)) for k, v in joined.items()})
        return
    columns: Columns = {}
    own_key = {"key": "block"} if inputs.workload.key_per_block else {}
    for field, name in (catalog.operations()[inputs.operation].input | own_key).items():
        value_type = VALUE_TYPES[name]
        if value_type.group:
            scalars = {"scalar": inputs.numbers(field, items, value_type.group.scalar)}
            (columns[field],) = (yield Request(value_type.group.fixed_base, scalars)).values()
        elif isinstance(value_type, Numbers):
            columns[field] = inputs.numbers(field, items, value_type)
        elif isinstance(value_type, Sm4Block | FixedBytes):
            columns[field] = inputs.byte_strings(field, items, value_type.size)
        elif name != "nonce":
            columns |= {"identity": _users, "message": _messages}[name](inputs, items)
    yield Request(inputs.operation, columns)


def _verification(verify: str, signed: Columns, altered: tuple[str, ...]) -> Protocol:
    answers = yield Request(verify, signed)
    _require(_equal(answers["valid"], column(word(True))), "its signature does not verify")
    for field in altered:
        answers = yield _altered(verify, signed, field)
        _require(_equal(answers["valid"], column(word(False))), f"an altered '{field}' verifies")


def _signature(inputs: SeededInputs, items: range) -> Protocol:
    signers, messages = _users(inputs, items), _messages(inputs, items)
    keys = yield Request("sm9.sign_keygen", signers)
    signed = signers | messages | (yield Request("sm9.sign", keys | messages))
    yield from _verification("sm9.verify", signed, ("message", "h"))


def _curve_signature(scheme: str, curve: str, inputs: SeededInputs, items: range) -> Protocol:
    types = catalog.operations()[f"{scheme}.sign"].input
    signed: Columns = {}
    for field in types.keys() & {"key", "digest"}:
        signed[field] = inputs.numbers(field, items, cast(Numbers, VALUE_TYPES[types[field]]))
    signed["public"] = (yield Request(f"{curve}.mul_fixed", {"scalar": signed["key"]}))["point"]
    if "message" in types:
        signed |= _users(inputs, items) | _messages(inputs, items)
    signed |= yield Request(f"{scheme}.sign", signed)
    content = "message" if "message" in types else "digest"
    yield from _verification(f"{scheme}.verify", signed, (content, "s"))


def _encapsulation(inputs: SeededInputs, items: range) -> Protocol:
    users = _users(inputs, items)
    wanted = users | {"key_bytes": column(word(inputs.workload.key_bytes))}
    sent = yield Request("sm9.encap", wanted)
    received = wanted | sent | (yield Request("sm9.enc_keygen", users))
    keys = yield Request("sm9.decap", received)
    _require(_equal(keys["key"], sent["key"]), "the encapsulated and decapsulated keys differ")
    keys = yield _altered("sm9.decap", received, "ciphertext")
    _require(_fails(keys), "an altered ciphertext is accepted")


def _encryption(inputs: SeededInputs, items: range) -> Protocol:
    users, messages = _users(inputs, items), _messages(inputs, items)
    known = users | {"cipher": _choice("cipher", inputs.workload.cipher)}
    sent = yield Request("sm9.encrypt", known | messages)
    received = known | sent | (yield Request("sm9.enc_keygen", users))
    opened = yield Request("sm9.decrypt", received)
    _require(_equal(opened["message"], messages["message"]), "it decrypts to another message")
    opened = yield _altered("sm9.decrypt", received, "ciphertext")
    _require(_fails(opened), "an altered ciphertext is accepted")


def _party(role: str, own: Columns, peer: Columns) -> Columns:
    received = {"peer_id": peer["id"], "peer_point": peer["point"]}
    return own | received | {"role": _choice("role", role)}


def _exchange(inputs: SeededInputs, items: range) -> Protocol:
    """Exchanges keys between many A and one B. B's requests come first, so they are measured."""
    length = {"key_bytes": column(word(inputs.workload.key_bytes))}
    a = length | {"id": _identities(inputs, items, "peer_id")}
    b = length | {"id": _identities(inputs, range(1))}
    b |= yield Request("sm9.exch_message", {"peer_id": a["id"]})
    a |= yield Request("sm9.exch_message", {"peer_id": b["id"]})
    b |= yield Request("sm9.exch_keygen", b)
    responder = _party("responder", b, a)
    of_b = yield Request("sm9.exch_key", responder)

    a |= yield Request("sm9.exch_keygen", a)
    confirmed = _party("initiator", a, b) | {"peer_confirmation": of_b["confirmation"]}
    of_a = yield Request("sm9.exch_key", confirmed)
    _require(_equal(of_a["key"], of_b["key"]), "the two parties derive different keys")
    _require(_equal(of_a["confirmation"], of_b["peer_confirmation"]), "the confirmations differ")
    confirmed = responder | {"peer_confirmation": of_a["confirmation"]}
    of_b = yield _altered("sm9.exch_key", confirmed, "peer_confirmation")
    _require(_fails(of_b), "an altered confirmation is accepted")


def _fixed_base(operation: str, group: str) -> str:
    """The operation that makes members of g1, g2 or gt, on the curve of `operation`."""
    name = "gt.exp_fixed" if group == "gt" else f"{group}.mul_fixed"
    return catalog.on_curve(catalog.operations()[operation].curve, name)


def _require_verdicts(answers: Columns, expected: np.ndarray, otherwise: str) -> None:
    words = expected.astype("<u4").view(np.uint8).reshape(-1, 4)
    _require(_equal(answers["valid"], words), otherwise)


def _membership(inputs: SeededInputs, items: range) -> Protocol:
    """Tests random members. An eighth have a bit changed, and an eighth give way to outsiders."""
    operation, curve = catalog.operations()[inputs.operation], curve_of(inputs.operation)
    group = operation.entry.partition(".")[0]
    scalars = {"scalar": inputs.numbers("scalar", items, Numbers(1, curve.n))}
    (members,) = (yield Request(_fixed_base(inputs.operation, group), scalars)).values()
    pool = np.concatenate([column(value) for value in outsiders(curve, group)])
    choice, kind = np.divmod(inputs.byte_strings("kind", items, 1)[:, 0], 8)
    values = members.copy()
    values[kind == 0, -1] ^= 1
    values[kind == 1] = pool[choice[kind == 1] % len(pool)]
    answers = yield Request(inputs.operation, dict.fromkeys(operation.input, values))
    _require_verdicts(answers, kind > 1, "the verdict on its membership is wrong")


def _pairing_check(inputs: SeededInputs, items: range) -> Protocol:
    """Checks the pairs ([a]P1, [b]P2). In half of the items, the products a b sum to zero.

    Each a but the first is c b[0], for a random c, so that the first a needs no inversion.
    """
    name, curve, count = inputs.operation, curve_of(inputs.operation), inputs.workload.pairs
    fixed, n = inputs.fixed_scalars(), curve.n
    is_valid = inputs.byte_strings("valid", items, 1)[:, 0] % 2 == 1
    own = [inputs.scalars(f"g2/{pair}", items) for pair in range(len(fixed), count)]
    b = [[scalar] * len(items) for scalar in fixed] + own
    c = [inputs.scalars(f"g1/{pair}", items) for pair in range(count)]
    first = [0 if valid else error for valid, error in zip(is_valid, c[0], strict=True)]
    for cs, bs in zip(c[1:], b[1:], strict=True):
        first = [(total - x * y) % n for total, x, y in zip(first, cs, bs, strict=True)]
    a = [first, *([x * y % n for x, y in zip(cs, b[0], strict=True)] for cs in c[1:])]

    columns = {"g2": column(b"")}
    for group, scalars in (("g1", a), ("g2", own)):
        if joined := b"".join(k.to_bytes(32) for item in zip(*scalars, strict=True) for k in item):
            request = {"scalar": column(joined, len(items) * len(scalars))}
            points = (yield Request(_fixed_base(name, group), request))["point"]
            columns[group] = points.reshape(len(items), -1)
    answers = yield Request(name, columns)
    _require_verdicts(answers, is_valid, "the verdict on its product of pairings is wrong")

    for group in ("g1", "g2") if own else ("g1",):
        altered, outsider = _altered(name, columns, group), column(outsiders(curve, group)[0])
        altered.columns[group][::2, -outsider.shape[1] :] = outsider  # The others leave the curve.
        _require(_fails((yield altered)), f"a point outside {group.upper()} is accepted")


# Each protocol by its name in operations.yaml, with the operation of each unaltered request.
_PROTOCOLS: dict[str | None, tuple[Callable[[SeededInputs, range], Protocol], list[str]]] = {
    None: (_single_step, []),
    "signature": (_signature, ["sm9.sign_keygen", "sm9.sign", "sm9.verify"]),
    "encapsulation": (_encapsulation, ["sm9.encap", "sm9.enc_keygen", "sm9.decap"]),
    "encryption": (_encryption, ["sm9.encrypt", "sm9.enc_keygen", "sm9.decrypt"]),
    "exchange": (_exchange, ["sm9.exch_message", "sm9.exch_keygen", "sm9.exch_key"] * 2),
    "membership": (_membership, []),
    "pairing_check": (_pairing_check, []),
    **{
        scheme: (
            partial(_curve_signature, scheme, curve),
            [f"{curve}.mul_fixed", f"{scheme}.sign", f"{scheme}.verify"],
        )
        for scheme, curve in (("sm2", "sm2"), ("ecdsa_sm2", "sm2"), ("ecdsa_p256", "p256"))
    },
}


def start(inputs: SeededInputs, items: range) -> Protocol:
    return _PROTOCOLS[catalog.operations()[inputs.operation].protocol][0](inputs, items)


def helpers_of(name: str) -> list[str]:
    """The helpers of an operation: the operations that make its inputs and check its outputs."""
    operation = catalog.operations()[name]
    names = list(_PROTOCOLS[operation.protocol][1])
    if not operation.protocol:
        groups = (VALUE_TYPES[type_name].group for type_name in operation.input.values())
        names += [group.fixed_base for group in groups if group]
    elif operation.per_curve:  # Its protocol needs only members of its inputs' groups.
        types = catalog.entries()[operation.entry].input.values()
        names += [_fixed_base(name, type_name.partition("_")[0]) for type_name in types]
    elif name not in SIGNERS:  # Only a signer is its own helper, which checks its nonces.
        names.remove(name)
    return list(dict.fromkeys(filter(None, [*names, operation.canonical])))
