"""Tests the Configs in C++: the committed presets, and the errors for a wrong switch or policy."""

import subprocess
from itertools import product

import pytest

from gapsbench.build import cpp_switches, library_headers
from gapsbench.build.family_source import family_source
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.yaml_models import validate
from gapsbench.host.toolchain import BACKENDS
from tests.support import full_compiler

_POLICIES = {name: switch.concept for name, switch in catalog.switches().items() if switch.concept}
_TESTED_IN_CI = ("fq2_mul", "sbox", "inverse")


def _errors(source):
    """What the compiler says about the source. Empty if it compiles."""
    command = [full_compiler().path, "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra"]
    command += [f"-I{paths.KERNELS}", f"-I{paths.NATIVE}", "-x", "c++", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True).stderr


def test_the_committed_headers_are_current():
    stale = [p.name for p, text in library_headers.headers().items() if p.read_text() != text]
    assert stale == [], "run `python -m gapsbench.build.library_headers`"


def _assert_presets_are_what_the_harness_builds(header, names):
    lines = [header.replace("#pragma once", ""), "using namespace gapsbench;"]
    qualified = dict.fromkeys(op.qualified_family for op in catalog.public_operations().values())
    for preset, whole, backend in product(names, qualified, BACKENDS):
        family, curve = catalog.split_family(whole)
        arguments = f"presets::{family}, Backend::{backend}, {curve or 'sm9'}::Curve"
        config = f"presets::{cpp_switches.camel_case(preset)}<{arguments}>"
        settings, tests = Variant(preset).settings(whole, backend), []
        for name, switch in catalog.switches().items():
            ours = f"{config}::{cpp_switches.identifier(name)}"
            theirs = cpp_switches.expression(name, settings.get(name, switch.default))
            tests.append(
                f"std::is_same_v<{ours}, {theirs}>" if switch.concept else f"{ours} == {theirs}"
            )
        lines.append(f"static_assert({' && '.join(tests)});")
    assert _errors("\n".join(lines)) == ""


def test_a_preset_is_what_the_harness_builds_for_each_family_and_curve():
    header = '#include "gapsbench/config/presets.hpp"'
    _assert_presets_are_what_the_harness_builds(header, catalog.presets())


def test_a_preset_in_cpp_follows_the_curves_and_limbs_of_its_rules(monkeypatch):
    rules = [
        {"limbs": [12], "set": {"warps": 16, "fq2_mul": "lazy"}},
        {"curves": ["bn254", "bls12_381"], "families": ["g1"], "set": {"warps": 12}},
        {"curves": ["sm9"], "families": ["g2"], "set": {"fq2_mul": "lazy"}},
    ]
    scoped = validate(catalog.Preset, {"rules": rules})
    monkeypatch.setattr(catalog, "presets", lambda: {"scoped": scoped})
    header = library_headers.presets_header()
    header += """
        enum class Families { bn, bls12 };
        struct Another { static constexpr auto family = Families::bls12; };
        namespace gapsbench::presets {
        static_assert(Scoped<g1, Backend::cuda, Another>::warps == 16);
        }
    """
    _assert_presets_are_what_the_harness_builds(header, ["scoped"])


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(n, marks=() if n in _TESTED_IN_CI else pytest.mark.exhaustive)
        for n in _POLICIES
    ],
)
def test_a_wrong_policy_fails_with_the_name_of_its_concept(name):
    switch = catalog.switches()[name]
    family = (switch.families or ["field"])[0]
    source = family_source(family, {name: switch.default})
    policy = cpp_switches.expression(name, switch.default)
    wrong = source.replace(f"= {policy};", "= struct NoPolicy;")
    assert wrong != source
    errors = _errors(f"namespace gapsbench {{ struct NoPolicy {{}}; }}\n{wrong}")
    assert f"does not satisfy the concept {_POLICIES[name]}" in errors


def test_a_config_that_lacks_a_switch_does_not_compile():
    errors = _errors("""
        #include "gapsbench/base/lockstep.hpp"
        struct Misspelt { static constexpr auto lock_step = gapsbench::Lockstep::on; };
        bool waits = gapsbench::in_lockstep<Misspelt>;
    """)
    assert "error" in errors and "lockstep" in errors


def test_a_switch_and_its_values_may_be_named_like_keywords(monkeypatch):
    values = ["static", "const", "float", "new", "xor", "shared"]
    switch = catalog.Switch(summary="Where it lies.", values=values, default="shared")
    monkeypatch.setattr(catalog, "switches", lambda: {"class": switch})
    source = library_headers.switches_header().replace("#pragma once", "")
    source += """
        using namespace gapsbench;
        static_assert(WithClass<Defaults<Backend::cpu>, Class::static_>::class_ == Class::static_);
    """
    assert _errors(source) == ""
