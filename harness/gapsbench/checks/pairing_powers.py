"""Undoes the fixed power of the pairing that some libraries give, so that it can be checked."""

from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.reference.pairing_curve import reference_of
from gapsbench.runner.client import Session

# The operations whose output is that of a final exponentiation.
_ENTRIES = ("pairing", "pairing_fixed", "final_exp")


def undoing_operation(name: str) -> str | None:
    """The gt.exp of the operation's curve, if a library may give a power of its output."""
    operation = catalog.operations()[name]
    return catalog.on_curve(operation.curve, "gt.exp") if operation.entry in _ENTRIES else None


def correction(session: Session, unit: Path, name: str) -> tuple[str, bytes] | None:
    """The operation and the scalar that turn the unit's output into the exact value, if needed."""
    exponentiation = undoing_operation(name)
    if not exponentiation or "pairing_power" not in dict(session.about(unit)):
        return None
    curve = reference_of(curves()[str(catalog.operations()[name].curve)])
    return exponentiation, pow(curve.library_power, -1, curve.n).to_bytes(32)
