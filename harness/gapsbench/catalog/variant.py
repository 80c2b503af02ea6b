"""The class Variant: a preset with changes to its switches, as in `paper+scalar_mul=wnaf`.

A user's header may stand for a switch's value, and a user's whole kernel for the preset. A `family`
here is an operation's `qualified_family`, since a preset may tell the curves apart.
"""

import re
from dataclasses import dataclass, field, replace

from gapsbench.catalog import catalog, presets, user_code, whole_kernel
from gapsbench.catalog.catalog import Rule, Settings, Switch, Value
from gapsbench.catalog.whole_kernel import WholeKernel
from gapsbench.common.errors import InputError, choose, unknown
from gapsbench.host.toolchain import BACKENDS, Card

Changes = tuple[tuple[str, Value], ...]  # Pairs of a switch and its new value.


def parse_change(name: object, value: object) -> tuple[str, Value]:
    """Parses one change. A preset's name as the value means that preset's value in each family."""
    switch, text = choose("switch", name, catalog.switches()), str(value).strip().lower()
    if text not in map(str, catalog.switches()[switch].values) and text in presets.names():
        presets.rules(text)  # A broken file is refused here.
        return switch, text
    return catalog.setting(switch, value)


def split_terms(text: str) -> list[str]:
    """Splits a text at each +, except within a path such as ./c++/mine.hpp."""
    terms: list[str] = []
    for piece in text.split("+"):
        is_open_path = bool(terms) and "/" in terms[-1] and not names_a_file(terms[-1])
        terms.append(f"{terms.pop()}+{piece}" if is_open_path else piece)
    return terms


def names_a_file(text: str) -> bool:
    return any(kind.search(text.strip()) for kind in (user_code.HEADER, user_code.KERNEL))


def split_revision(text: str) -> tuple[str, str | None]:
    """Splits VARIANT@REVISION. An @ within a path belongs to that path."""
    for at in re.finditer("@", text):
        last = split_terms(text[: at.start()])[-1]
        if "/" not in last or names_a_file(last):
            return text[: at.start()], text[at.end() :]
    return text, None


def _macros(kernel: WholeKernel, terms: list[str]) -> Changes:
    """Parses the changes to a whole kernel's own switches, whose names keep their letter case."""
    changes = {}
    for name, _, value in (map(str.strip, term.partition("=")) for term in terms):
        if name not in kernel.switches:
            known = ", ".join(kernel.switches) or "none"
            raise InputError(f"{kernel.label} declares no switch '{name}'. Its switches: {known}.")
        if value not in kernel.switches[name].values:
            raise unknown(f"value of {name}", value, kernel.switches[name].values)
        changes[name] = value
    return tuple(changes.items())


def parse_changes(terms: list[str], whole: str) -> Changes:
    """Parses terms of the form switch=value. An error calls the text that they are from `whole`."""
    changes: Settings = {}
    for term in terms:
        name, equals, written = term.partition("=")
        if not equals:
            raise InputError(f"in {whole}, '{term}' is not of the form switch=value.")
        switch, value = parse_change(name, written)
        if changes.setdefault(switch, value) != value:
            raise InputError(f"{whole} gives {switch} two values.")
    return tuple(changes.items())


def format_changes(changes: Changes) -> str:
    return "+".join(f"{name}={value}" for name, value in changes)


@dataclass(frozen=True)
class Variant:
    preset: str  # Or the label of a whole kernel.
    changes: Changes = ()
    card: Card | None = field(default=None, compare=False)  # Without one, no card's rules apply.

    @classmethod
    def parse(cls, text: str) -> "Variant":
        if text.strip().lower() in presets.names():
            presets.load(text.strip().lower())  # Refuses a file whose name holds +, = or @.
        if split_revision(text)[1] is not None:
            raise InputError(f"'{text}' names a git revision, which only `compare` takes.")
        head, *terms = split_terms(text)
        if "=" in head.partition("/")[0]:
            raise InputError(f"variant '{text}' must start with a preset, as in 'paper+{text}'.")
        if user_code.KERNEL.search(head.strip()):
            kernel = whole_kernel.load(user_code.label_of(head))
            return cls(kernel.label, _macros(kernel, terms))
        if catalog.is_part(head):
            raise InputError(f"a header is a part of a kernel: write, say, best+fq2_mul={head}.")
        if "/" in head:
            raise InputError(f"{head} is no whole kernel, whose name ends in .cu, .cpp or .so.")
        preset = choose("preset", head, presets.names())
        presets.rules(preset)  # A broken file is refused here.
        return cls(preset, parse_changes(terms, f"variant '{text}'"))

    def __str__(self) -> str:
        return "+".join(filter(None, [self.preset, format_changes(self.changes)]))

    @property
    def whole_kernel(self) -> WholeKernel | None:
        return whole_kernel.load(self.preset) if "/" in self.preset else None

    def require_our_kernels(self, who: str) -> "Variant":
        if self.whole_kernel:
            raise InputError(f"{who} takes our kernels and parts of yours, not {self.preset}.")
        return self

    def switches(self) -> dict[str, Switch]:
        """The switches that the variant can change."""
        return kernel.switches if (kernel := self.whole_kernel) else catalog.switches()

    def why_lacking(self, kernel_name: str) -> str | None:
        """Why the variant lacks a kernel such as sm9.sign/fixed_key, or None if it has it."""
        operation = kernel_name.partition("/")[0]
        if not (kernel := self.whole_kernel):
            is_users = catalog.operations()[operation].file
            return f"{self} has no kernel for your {operation}: name a file." if is_users else None
        if catalog.operations()[operation].plain_twin or kernel_name.endswith("/prepared_nonces"):
            return f"a whole kernel cannot stand for {kernel_name}."
        if lacking := [name for name in (operation, kernel_name) if name not in kernel.kernels]:
            return f"{kernel.label} declares {', '.join(kernel.kernels)}, and not {lacking[0]}."
        return None

    def changed(self, changes: Changes) -> "Variant":
        return replace(self, changes=tuple((dict(self.changes) | dict(changes)).items()))

    def on(self, card: Card | None) -> "Variant":
        """The variant with the settings that its presets have for this card."""
        return replace(self, card=card)

    def rules(self) -> list[Rule]:
        """The variant's changes as the rules of a preset, for saving it as one."""
        declared = catalog.switches()
        own = {k: v for k, v in self.changes if v in declared[k].values or catalog.is_part(v)}
        rules = [Rule(set=own)] if own else []
        for name, preset in ((name, str(value)) for name, value in self.changes if name not in own):
            rules.append(Rule(set={name: declared[name].default}))
            taken = (rule for rule in presets.rules(preset) if name in rule.set)
            rules += [rule.model_copy(update={"set": {name: rule.set[name]}}) for rule in taken]
        return rules

    def effect_on(self, operation: str) -> list[Settings]:
        """The effective settings on each back end. Variants that agree in these act the same."""
        family = catalog.operations()[operation].qualified_family
        return [self.effective_settings(family, backend) for backend in BACKENDS]

    def effective_settings(self, family: str, backend: str) -> Settings:
        """The settings that have an effect, which are those whose switch's `needs` are met."""
        settings, declared = self._values(family, backend), catalog.switches()
        if self.whole_kernel:
            return settings

        def acts(switch: catalog.Switch, part: str) -> bool:
            needs = {k: v for k, v in switch.needs.items() if declared[k].applies(part, backend)}
            return switch.applies(part, backend) and all(settings[k] in v for k, v in needs.items())

        parts = catalog.parts_of(family)
        return {k: v for k, v in settings.items() if any(acts(declared[k], p) for p in parts)}

    def settings(self, family: str, backend: str) -> Settings:
        """The value of each switch that the family reads. Raises if the values conflict."""
        if conflict := self.conflict(family, backend):
            raise InputError(conflict)
        return self._values(family, backend)

    def conflict(self, family: str, backend: str) -> str | None:
        """Why the family would not compile with this variant, or None if it would."""
        values = self._values(family, backend)
        for conflict in (c for name in values for c in self.switches()[name].conflicts):
            if all(values.get(name) in some for name, some in conflict.when.items()):
                pairs = " and ".join(f"{name}={values[name]}" for name in conflict.when)
                return (
                    f"{self} cannot be built for the family {family}, where it has {pairs}: "
                    f"{conflict.because}."
                )
        return None

    def _values(self, family: str, backend: str) -> Settings:
        if kernel := self.whole_kernel:
            return {k: switch.default for k, switch in kernel.switches.items()} | dict(self.changes)
        settings = presets.settings(self.preset, family, backend, self.card)
        for name, value in self.changes:
            if value in catalog.switches()[name].values or catalog.is_part(value):
                settings[name] = value
            else:
                settings[name] = presets.settings(str(value), family, backend, self.card)[name]
        read = {name: settings[name] for name in catalog.switches_read(family, backend)}
        # A user's part may branch on its values, which code for a pack cannot.
        has_part = any(map(catalog.is_part, read.values()))
        if has_part and "cpu_pack" in read and "cpu_pack" not in dict(self.changes):
            read["cpu_pack"] = "off"
        return read


# The variant of the helper kernels, which make a measured operation's inputs and check its outputs.
# It has the field arithmetic of `best`, without its large tables.
HELPER_VARIANT = Variant(
    "paper", (("multiplier", "best"), ("operands", "best"), ("reduction", "best"))
)
