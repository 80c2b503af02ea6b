"""Disassembles every kernel in a file that gapsbench did not build: a cubin, object or program."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gapsbench.common.errors import InputError, JobError
from gapsbench.host import toolchain
from gapsbench.machine_code import disassembly, listing, symbols
from gapsbench.machine_code.disassembly import Disassembly, stdout_of


def kernels_in(file: Path) -> Iterator[tuple[int, str, Disassembly]]:
    """Yields the architecture, the name and the machine code of each kernel."""
    cuobjdump, nvdisasm = (toolchain.require(tool).path for tool in ("cuobjdump", "nvdisasm"))
    with tempfile.TemporaryDirectory(prefix="gapsbench-") as temporary:
        scratch = Path(temporary)
        try:
            stdout_of([cuobjdump, "-xelf", "all", file.absolute()], scratch)
        except JobError as error:
            raise InputError(f"{file} has no machine code for a GPU ({error}).") from error
        for cubin in sorted(scratch.iterdir()):
            text = stdout_of([nvdisasm, "-c", cubin], scratch)
            usage = listing.resources_in_binary(
                stdout_of([cuobjdump, "-res-usage", cubin], scratch)
            )
            architecture = re.search(r"(?:\.target\s+sm_|EF_CUDA_SM)(\d+)", text)
            for symbol, section in listing.sections(text).items():
                if architecture and symbol in usage:
                    name = symbols.short_name(symbol)
                    code = disassembly.of_kernels([(symbol, name)], {symbol: section}, usage)
                    yield int(architecture[1]), name, code


def all_kernels(file: Path, architecture: int) -> Disassembly:
    """All of a file's kernels for one architecture, as the machine code of one operation."""
    if not (found := [code for own, _, code in kernels_in(file) if own == architecture]):
        raise JobError(f"{file} has no kernel for sm_{architecture}.")
    return disassembly.joined(found)
