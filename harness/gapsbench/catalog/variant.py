"""The class Variant: a preset with changes to its switches, as in `paper+scalar_mul=wnaf`."""

from dataclasses import dataclass

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.catalog import Rule, Settings, Value
from gapsbench.common.errors import InputError, choose
from gapsbench.host.toolchain import BACKENDS

Changes = tuple[tuple[str, Value], ...]  # Pairs of a switch and its new value.


def parse_change(name: object, value: object) -> tuple[str, Value]:
    """Parses one change. A preset's name as the value means that preset's value in each family."""
    switch, text = choose("switch", name, catalog.switches()), str(value).strip().lower()
    if text not in map(str, catalog.switches()[switch].values) and text in presets.names():
        presets.rules(text)  # A broken file is refused here.
        return switch, text
    return catalog.setting(switch, value)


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
    preset: str
    changes: Changes = ()

    @classmethod
    def parse(cls, text: str) -> "Variant":
        if text.strip().lower() in presets.names():
            presets.load(text.strip().lower())  # Refuses a file whose name holds +, = or @.
        if "@" in text:
            raise InputError(f"'{text}' names a git revision, which only `compare` takes.")
        head, *terms = text.split("+")
        if "=" in head:
            raise InputError(f"variant '{text}' must start with a preset, as in 'paper+{text}'.")
        preset = choose("preset", head, presets.names())
        presets.rules(preset)  # A broken file is refused here.
        return cls(preset, parse_changes(terms, f"variant '{text}'"))

    def __str__(self) -> str:
        return "+".join(filter(None, [self.preset, format_changes(self.changes)]))

    def changed(self, changes: Changes) -> "Variant":
        return Variant(self.preset, tuple((dict(self.changes) | dict(changes)).items()))

    def rules(self) -> list[Rule]:
        """The variant's changes as the rules of a preset, for saving it as one."""
        declared = catalog.switches()
        own = {name: value for name, value in self.changes if value in declared[name].values}
        rules = [Rule(set=own)] if own else []
        for name, preset in ((name, str(value)) for name, value in self.changes if name not in own):
            rules.append(Rule(set={name: declared[name].default}))
            taken = (rule for rule in presets.rules(preset) if name in rule.set)
            rules += [rule.model_copy(update={"set": {name: rule.set[name]}}) for rule in taken]
        return rules

    def effect_on(self, operation: str) -> list[Settings]:
        """The effective settings on each back end. Variants that agree in these act the same."""
        family = catalog.operations()[operation].family
        return [self.effective_settings(family, backend) for backend in BACKENDS]

    def effective_settings(self, family: str, backend: str) -> Settings:
        """The settings that have an effect, which are those whose switch's `needs` are met."""
        settings, declared = self._values(family, backend), catalog.switches()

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
        for conflict in (c for name in values for c in catalog.switches()[name].conflicts):
            if all(values.get(name) in some for name, some in conflict.when.items()):
                pairs = " and ".join(f"{name}={values[name]}" for name in conflict.when)
                return (
                    f"{self} cannot be built for the family {family}, where it has {pairs}: "
                    f"{conflict.because}."
                )
        return None

    def _values(self, family: str, backend: str) -> Settings:
        settings = presets.settings(self.preset, family, backend)
        for name, value in self.changes:
            if value in catalog.switches()[name].values:
                settings[name] = value
            else:
                settings[name] = presets.settings(str(value), family, backend)[name]
        return {name: settings[name] for name in catalog.switches_read(family, backend)}


# The variant of the helper kernels, which make a measured operation's inputs and check its outputs.
HELPER_VARIANT = Variant("paper")
