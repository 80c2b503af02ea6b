"""The class of a SASS instruction, which knows its pipe and whether it is a real multiply."""

import re
from dataclasses import dataclass

# The opcodes of each pipe, as Nsight Compute names them. Of two FMA pipes, `fma` is the heavy one.
_PIPES = {
    "fma": "IMAD IMUL IDP FFMA FMUL FADD",
    "alu": "IADD3 IADD LOP3 LOP PLOP3 SEL SHF SHL SHR LEA ISETP IMNMX IABS MOV PRMT BMSK SGXT P2R "
    "R2P CS2R FSEL FSETP FMNMX",
    "lsu": "LD LDG LDL LDS ST STG STL STS ATOM ATOMG ATOMS RED REDG SHFL MEMBAR CCTL",
    "xu": "MUFU POPC FLO BREV I2F F2I F2F",
    "fp64": "DFMA DMUL DADD DSETP",
    "control": "BRA BRX JMP CALL RET EXIT BSSY BSYNC BREAK BMOV WARPSYNC YIELD NANOSLEEP BAR NOP",
}
_PIPE_OF = {name: pipe for pipe, names in _PIPES.items() for name in names.split()}

_TRIVIAL_FACTORS = {"RZ", "-RZ", "0x0", "0x1", "-0x1"}
_PREDICATE = re.compile(r"!?U?P[\dT]")


@dataclass(frozen=True)
class Instruction:
    address: int
    guard: str  # The predicate under which it runs, such as `!P0`, or empty.
    opcode: str  # The opcode with its modifiers, such as `IMAD.WIDE.U32.X`.
    operands: tuple[str, ...]
    target: str  # The label or function among its operands, or empty.

    @property
    def base(self) -> str:
        """The opcode without its modifiers."""
        return self.opcode.partition(".")[0]

    @property
    def pipe(self) -> str:
        uniform = self.base.startswith("U") or self.base in ("R2UR", "S2UR")
        return _PIPE_OF.get(self.base, "uniform" if uniform else "other")

    @property
    def is_load_or_store(self) -> bool:
        return self.base.startswith(("LD", "ULD", "ST"))

    @property
    def is_multiply(self) -> bool:
        """False for the moves, additions and shifts that ptxas writes as IMAD to balance pipes."""
        if self.base not in ("IMAD", "IMUL") or re.search(r"\.(MOV|IADD|SHL)", self.opcode):
            return False
        factors = [text for text in self.operands[1:] if not _PREDICATE.fullmatch(text)][:2]
        return not _TRIVIAL_FACTORS & {*factors}

    @property
    def is_conditional(self) -> bool:
        return bool(self.guard) or (self.base == "BRA" and len(self.operands) > 1)
