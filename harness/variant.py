"""A variant: a preset with changes, written `paper+scalar_mul=wnaf`."""

from dataclasses import dataclass

from gapsbench.errors import InputError, choose
from gapsbench.harness import catalog
from gapsbench.harness.catalog import Settings, Value


def _setting(name: object, value: object) -> tuple[str, Value]:
    switch = choose("switch", name, catalog.switches())
    values = {str(known): known for known in catalog.switches()[switch].values}
    return switch, values[choose(f"value of {switch}", value, values)]


def _preset_settings(name: str, family: str, backend: str) -> Settings:
    preset = catalog.presets()[name]
    if preset.base:
        settings = _preset_settings(preset.base, family, backend)
    else:
        settings = {key: switch.default for key, switch in catalog.switches().items()}
    for rule in preset.rules:
        if rule.applies(family, backend):
            settings.update(_setting(key, value) for key, value in rule.set.items())
    return settings


@dataclass(frozen=True)
class Variant:
    preset: str
    changes: tuple[tuple[str, Value], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Variant":
        head, *terms = text.split("+")
        if "=" in head:
            raise InputError(f"variant '{text}' must start with a preset, as in 'paper+{text}'.")
        preset = choose("preset", head, catalog.presets())
        changes: Settings = {}
        for term in terms:
            name, equals, written = term.partition("=")
            if not equals:
                raise InputError(f"in variant '{text}', '{term}' is not of the form switch=value.")
            switch, value = _setting(name, written)
            if changes.setdefault(switch, value) != value:
                raise InputError(f"variant '{text}' gives {switch} two values.")
        return cls(preset, tuple(changes.items()))

    def __str__(self) -> str:
        return "+".join([self.preset, *(f"{name}={value}" for name, value in self.changes)])

    def settings(self, family: str, backend: str) -> Settings:
        """The value of each switch that this family reads on this back end."""
        settings = _preset_settings(self.preset, family, backend) | dict(self.changes)
        declared = catalog.switches()
        return {k: v for k, v in settings.items() if declared[k].is_read(family, backend)}
