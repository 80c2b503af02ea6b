"""A variant: a preset with changes, written `paper+scalar_mul=wnaf`."""

from dataclasses import dataclass

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.catalog import Rule, Settings, Value
from gapsbench.common.errors import InputError, choose
from gapsbench.host.toolchain import BACKENDS

Changes = tuple[tuple[str, Value], ...]


def setting(name: object, value: object) -> tuple[str, Value]:
    """A preset's name stands for the value that it gives each family."""
    switch, text = choose("switch", name, catalog.switches()), str(value).strip().lower()
    if text not in map(str, catalog.switches()[switch].values) and text in presets.names():
        presets.rules(text)  # A broken file is refused here.
        return switch, text
    return presets.setting(switch, value)


def parse_changes(terms: list[str], whole: str) -> Changes:
    """`whole` names their text in an error."""
    changes: Settings = {}
    for term in terms:
        name, equals, written = term.partition("=")
        if not equals:
            raise InputError(f"in {whole}, '{term}' is not of the form switch=value.")
        switch, value = setting(name, written)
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
            presets.load(text.strip().lower())  # A file's name may hold a sign of this syntax.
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
        """Its changes, as a preset would state them."""
        declared = catalog.switches()
        own = {name: value for name, value in self.changes if value in declared[name].values}
        rules = [Rule(set=own)] if own else []
        for name, preset in ((name, str(value)) for name, value in self.changes if name not in own):
            rules.append(Rule(set={name: declared[name].default}))
            taken = (rule for rule in presets.rules(preset) if name in rule.set)
            rules += [rule.model_copy(update={"set": {name: rule.set[name]}}) for rule in taken]
        return rules

    def effect(self, operation: str) -> list[Settings]:
        """All that it means to an operation, on either back end."""
        family = catalog.operations()[operation].family
        return [self.effective_settings(family, backend) for backend in BACKENDS]

    def effective_settings(self, family: str, backend: str) -> Settings:
        """Its settings, without those whose `needs` are not met."""
        settings, declared = self._values(family, backend), catalog.switches()

        def acts(switch: catalog.Switch, part: str) -> bool:
            needs = {k: v for k, v in switch.needs.items() if declared[k].applies(part, backend)}
            return switch.applies(part, backend) and all(settings[k] in v for k, v in needs.items())

        parts = catalog.parts_of(family)
        return {k: v for k, v in settings.items() if any(acts(declared[k], p) for p in parts)}

    def settings(self, family: str, backend: str) -> Settings:
        """The value of each switch that this family reads here, if they compile together."""
        values = self._values(family, backend)
        if conflict := self._conflict_among(values, family):
            raise InputError(conflict)
        return values

    def conflict(self, family: str, backend: str) -> str | None:
        """Why this family would not compile with these settings, if it would not."""
        return self._conflict_among(self._values(family, backend), family)

    def _conflict_among(self, values: Settings, family: str) -> str | None:
        for conflict in (c for name in values for c in catalog.switches()[name].conflicts):
            if all(values.get(name) in some for name, some in conflict.when.items()):
                pairs = " and ".join(f"{name}={values[name]}" for name in conflict.when)
                return (
                    f"{self} cannot be built for the family {family}, where it has {pairs}: "
                    f"{conflict.because}."
                )
        return None

    def _values(self, family: str, backend: str) -> Settings:
        settings, declared = presets.settings(self.preset, family, backend), catalog.switches()
        for name, value in self.changes:
            own = value in declared[name].values
            settings[name] = value if own else presets.settings(str(value), family, backend)[name]
        return {k: v for k, v in settings.items() if declared[k].is_read(family, backend)}


HELPER_VARIANT = Variant("paper")  # Its kernels make the inputs and finish the round trips.
