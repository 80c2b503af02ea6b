"""Defines Kernel, the callable that `gapsbench.kernel` returns."""

import ctypes
import os
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gapsbench.build import build, operation_headers
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, choose, unknown
from gapsbench.host import machine, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs import user_curves
from gapsbench.inputs.record_layout import has_generator_as_default, kernel_layout
from gapsbench.inputs.value_types import (
    BLOCK_BYTES,
    VALUE_TYPES,
    Boolean,
    ByteString,
    Choice,
    OptionalNumber,
)
from gapsbench.library import native
from gapsbench.library.columns import Column, Offsets, column_of, count_items
from gapsbench.library.native import ITEM_STATUS, NativeColumn, NativeOutput
from gapsbench.library.outputs import OutputMemory, Outputs

Columns = dict[str, Column]


def target_of(backend: str) -> Target:
    """The target for `auto`, `cuda` or `cpu`. For `cpu`, the CUDA driver is not started."""
    if choose("back end", backend, ["auto", *toolchain.BACKENDS]) == "cpu":
        return Target.cpu()
    return toolchain.choose_target(backend, machine.describe(ask_nvml=False))[0]


def unit_of(name: str, variant: Variant | None, target: Target) -> Build:
    """An operation's unit. Without a variant, it is that of the operation's default preset."""
    chosen = variant or Variant(catalog.operations()[name].default_preset)
    return build.unit(name, chosen.require_our_kernels("the library"), target)


def _native(columns: Columns, names: Iterable[str]) -> "ctypes.Array[NativeColumn]":
    made = [columns[name].native() if name in columns else NativeColumn() for name in names]
    return (NativeColumn * len(made))(*made)


def _parts(columns: Columns, items: range) -> Columns:
    return {name: column.part(items) for name, column in columns.items()}


class Kernel:
    """One operation on one back end. Call it with a batch's fields (docs/guides/library.md).

    It keeps its buffers, and the tables of the latest shared values, until it is closed or dropped.
    Calls from several threads take turns.
    """

    def __init__(
        self, name: str, variant: Variant | None, target: Target, workload: str | None = None
    ) -> None:
        self.name = user_curves.operation_name(name)
        self._operation = operation = catalog.operations()[self.name]
        self.variant, self.backend = str(variant or operation.default_preset), target.backend
        if workload is not None:
            workload = choose("workload", workload, operation_headers.WORKLOADS)
            if workload not in operation.workloads:
                raise InputError(f"{self.name} has no workload {workload}.")
        self._layout = layout = kernel_layout(
            self.name, workload == "fixed_key", key_per_block=workload == "key_per_block"
        )
        self._takes_messages = layout.has_blocks and workload is None
        self._shared = [field for field in layout.base.types if field in operation.given_fields()]

        unit = unit_of(self.name, variant, target)
        self._library = native.load(target, unit, curve=operation.curve)
        self._handle, self._lock = ctypes.c_void_p(), threading.Lock()
        path, kernel = os.fsencode(unit.path), layout.kernel.encode()
        self._library.call("open", path, kernel, machine.cores(), ctypes.byref(self._handle))
        self._close = weakref.finalize(self, self._library.close, self._handle)
        self._close.atexit = False  # Another thread may still be computing then.
        self._card = self._library.current_card()

    def close(self) -> None:
        """Frees the kernel's memory. Under `hardened`, this also wipes the shared values."""
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<kernel {self._layout.kernel} ({self.variant}, {self.backend})>"

    def __call__(self, /, **fields: object) -> Outputs:
        columns = self._columns(fields)
        count = count_items(columns)
        on_card = any(column.card is not None for column in columns.values())
        with self._lock:
            if not self._close.alive:
                raise InputError(f"the kernel {self.name} is closed.")
            compute = self._compute_messages if self._takes_messages else self._compute
            return compute(columns, count, self._card if on_card else None)

    def _columns(self, fields: dict[str, object]) -> Columns:
        types = self._operation.given_fields()
        if other := next((name for name in fields if name not in types), None):
            raise TypeError(f"{self.name}: {unknown('field', other, types)}")
        columns = {}
        for name, type_name in types.items():
            value, value_type = fields.get(name), VALUE_TYPES[type_name]
            if value is None and (default := self._operation.defaults.get(name)) is not None:
                value = default if isinstance(value_type, Choice) else bytes.fromhex(default)
            if value is not None:
                columns[name] = column_of(name, value, value_type, self._library)
                if (card := columns[name].card) not in (None, self._card):
                    where = "the CPU" if self._card < 0 else f"card {self._card}"
                    raise InputError(f"'{name}' is on card {card}, and the kernel runs on {where}.")
            elif not (
                isinstance(value_type, OptionalNumber)
                or has_generator_as_default(self._operation, name)
                or type_name == "sm2_public"
            ):
                raise TypeError(f"{self.name}: the field '{name}' is missing.")
        return columns

    def _runs(self, columns: Columns, count: int) -> list[list[range]]:
        """For each set of shared values, the runs of consecutive items that have it."""
        varying = [c for name, c in columns.items() if name in self._shared and not c.for_all]
        if not varying:
            return [[range(count)]]
        values = list(zip(*(column.rows(self._library) for column in varying), strict=True))
        runs, start = defaultdict(list), 0
        for value, equal in groupby(values):
            runs[value].append(range(start, start := start + len(list(equal))))
        return list(runs.values())

    def _compute(self, columns: Columns, count: int, card: int | None) -> Outputs:
        groups = self._runs(columns, count)
        if card is None and any(len(runs) > 1 for runs in groups):
            order = [item for runs in groups for items in runs for item in items]
            grouped = {name: c.reordered(order, self._library) for name, c in columns.items()}
            return self._compute(grouped, count, card).reordered(np.argsort(order).tolist())

        own = {name: c for name, c in columns.items() if name not in self._shared}
        if count != 1 and all(column.for_all for column in own.values()):
            own = {name: column.spread(count) for name, column in own.items()}
        memory = self._output_memory(own, count, card)
        statuses = np.zeros(count, ITEM_STATUS)
        for items in (items for runs in groups for items in runs):
            theirs = statuses[items.start : items.stop]
            if (shared := self._set_shared(_parts(columns, items))) is not None:
                self._output_offsets(own, count)  # A wrong size must raise all the same.
                theirs[:] = shared
            else:
                self._run(_parts(own, items), [m.native(items) for m in memory.values()], theirs)
        values = {name: one.value(statuses["length"]) for name, one in memory.items()}
        return Outputs(values, statuses, self._layout.kernel, self._library)

    def _output_memory(self, own: Columns, count: int, card: int | None) -> dict[str, OutputMemory]:
        memory = {}
        for name, value_type in self._layout.output.types.items():
            offsets, shape = None, (count, getattr(value_type, "size", 0))
            if isinstance(value_type, Boolean):
                memory[name] = OutputMemory((count,), bool, card, self._library)
                continue
            if isinstance(value_type, ByteString):
                offsets = self._output_offsets(own, count)
                if card is None:
                    memory[name] = OutputMemory(
                        (int(offsets[-1]),), np.uint8, card, self._library, offsets
                    )
                    continue
                shape = count, int(np.diff(offsets).max(initial=0))
            memory[name] = OutputMemory(shape, np.uint8, card, self._library)
        return memory

    def _compute_messages(self, columns: Columns, count: int, card: int | None) -> Outputs:
        """Runs SM4, whose every item is a message. The output has the form of the input."""
        given = columns["data"]
        data = given.spread(count)
        lengths = data.lengths()
        if "counter" in columns:
            _refuse_shared_key_stream(columns, lengths, self._library)
        elif (partial := lengths[lengths % BLOCK_BYTES != 0]).size:
            raise InputError(f"'data' has {partial[0]:,} bytes, which is not whole blocks of 16.")
        offsets = np.concatenate([np.zeros(1, np.uintp), np.cumsum(lengths, dtype=np.uintp)])
        is_single = given.for_all and count == 1
        if given.shape is not None or (card is not None and data.offsets is None):
            shape = given.shape if is_single and given.shape else (count, data.width)
            memory = OutputMemory(shape, np.uint8, card, self._library)
        else:
            memory = OutputMemory((int(offsets[-1]),), np.uint8, None, self._library, offsets)

        statuses = np.zeros(count, ITEM_STATUS)
        has_gaps = data.offsets is None and data.stride != data.width
        for run in (run for runs in self._runs(columns, count) for run in runs if run):
            one_by_one = "counter" in columns or has_gaps
            for items in (range(i, i + 1) for i in run) if one_by_one else [run]:
                self._set_shared(_parts(columns, items))
                message, start = data.part(items).joined(), int(offsets[items.start])
                output = NativeOutput(memory.address + start, message.width)
                self._run({"data": message}, [output], statuses[:1])
        statuses[:], statuses["length"] = statuses[:1], lengths
        value = memory.value(lengths)
        values = {"data": value[0] if is_single and isinstance(value, list) else value}
        return Outputs(values, statuses, self._layout.kernel, self._library)

    def _set_shared(self, columns: Columns) -> NDArray[Any] | None:
        """Sets the shared values to those of the first item. Returns the status of a bad one."""
        first = {name: columns[name].part(range(1)) for name in self._shared if name in columns}
        status = np.zeros(1, ITEM_STATUS)
        shared = _native(first, self._shared)
        self._library.call("set_shared", self._handle, shared, len(shared), status.ctypes.data)
        return None if self._library.status_names[status["code"][0]] == "ok" else status

    def _output_offsets(self, own: Columns, count: int) -> Offsets:
        offsets, inputs = np.zeros(count + 1, np.uintp), _native(own, self._layout.input.types)
        self._library.call("output_offsets", self._handle, inputs, offsets.ctypes.data)
        return offsets

    def _run(self, own: Columns, outputs: list[NativeOutput], statuses: NDArray[Any]) -> None:
        inputs = _native(own, self._layout.input.types)
        array = (NativeOutput * len(outputs))(*outputs)
        self._library.call("run", self._handle, inputs, array, statuses.ctypes.data, len(statuses))


def _refuse_shared_key_stream(columns: Columns, lengths: Offsets, library: native.Library) -> None:
    """Raises if two of CTR's messages have the same key, and a value of the counter in common."""
    keys, counters = (
        columns[name].spread(len(lengths)).rows(library) for name in ("key", "counter")
    )
    spans = defaultdict(list)
    for item, (key, counter, length) in enumerate(
        zip(keys, counters, lengths.tolist(), strict=True)
    ):
        if length:
            spans[key].append((int.from_bytes(counter), -(-length // BLOCK_BYTES), item))
    for own in map(sorted, spans.values()):
        for (start, blocks, item), (following, _, other) in pairwise([*own, own[0]]):
            if item != other and (following - start) % 2 ** (8 * BLOCK_BYTES) < blocks:
                raise InputError(
                    f"'counter' gives the messages {item} and {other} the same key stream. Under "
                    "one key, no two messages may share a value of the counter."
                )
