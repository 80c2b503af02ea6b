"""Tests that a cached build is used only while all that it read is unchanged."""

import json
import os
import shlex

import pytest

from gapsbench.build import build, build_cache
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import JobError
from gapsbench.host import machine, toolchain
from gapsbench.machine_code.disassembly import TOOLS, disassemble
from gapsbench.results.schema import Gpu
from gapsbench.workflow.plan import Plan
from tests.support import target

CHAINS = "kernels/gapsbench/operations/chains.hpp"


class Project:
    """A CMake project of one file, which looks for headers in `first`, then in `a second`."""

    def __init__(self, folder):
        self.folder = folder
        self.write("part.cmake", "")
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\ninclude(part.cmake)\n"
            'add_executable(p main.cpp)\ntarget_include_directories(p PRIVATE first "a second")\n'
            'target_link_libraries(p "${CMAKE_SOURCE_DIR}/script.ld")\n'
            'target_compile_options(p PRIVATE "@${CMAKE_SOURCE_DIR}/flags")\n',
        )
        self.write(
            "main.cpp",
            '#define HEADER "sub/named.hpp"\n#include HEADER\n'
            '#if __has_include("optional.hpp")\n#endif\nint main() {}\n',
        )
        for name in ("a second/sub/named.hpp", "first/sub/unread.hpp", "script.ld", "flags"):
            self.write(name, "\n")

    def write(self, name, text):
        """Writes a file, and sets its time back to long before any build."""
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (1e9, 1e9))

    def build(self):
        return Build(label="p", stem="p", project=self.folder, product="p", target=target("cpu"))

    def is_cached(self):
        return self.build().path.exists()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("GAPSBENCH_CACHE", str(tmp_path / "cache"))
    made = Project(tmp_path / "project")
    made.build().run()
    return made


def test_each_file_that_was_read_counts_and_no_other(project):
    for name in ("a second/sub/named.hpp", "main.cpp", "part.cmake", "script.ld", "flags"):
        before = (project.folder / name).read_text()
        project.write(name, f"{before}\n")
        assert not project.is_cached(), name
        project.write(name, before)
        assert project.is_cached(), name
    project.write("first/sub/unread.hpp", "changed")
    project.write("first/new.hpp", "")
    assert project.is_cached()

    for name in ("first/sub/named.hpp", "sub/named.hpp", "first/optional.hpp"):  # Now found.
        project.write(name, "")
        assert not project.is_cached(), name
        (project.folder / name).unlink()
        if name == "sub/named.hpp":
            (project.folder / "sub").rmdir()
        assert project.is_cached(), name


@pytest.mark.parametrize("name", ["p", "manifest.json", "build.log"])
def test_a_damaged_file_in_the_cache_is_built_again(project, name):
    whole = (product := project.build().path).read_bytes()
    os.truncate(product.with_name(name), 100)
    assert not project.is_cached()
    project.build().run()
    assert project.build().path.read_bytes() == whole


def test_a_damaged_text_beside_a_product_is_made_again(tmp_path):
    path, text = tmp_path / "unit.sass.gz", "IMAD\n" * 1000
    build_cache.derived_text(path, lambda _: text)
    assert build_cache.derived_text(path, lambda _: "not asked for") == text
    os.truncate(path, path.stat().st_size - 1)
    assert build_cache.derived_text(path, lambda _: "made again") == "made again"


def test_a_header_that_is_saved_during_its_build_gives_no_product(project):
    edit = r'sh -c "echo >> \"${CMAKE_SOURCE_DIR}/a second/sub/named.hpp\""'
    project.write("part.cmake", f"add_custom_target(edit ALL {edit} VERBATIM)")
    with pytest.raises(JobError, match="changed during its build"):
        project.build().run()
    assert not project.is_cached()


def test_an_edit_does_not_reach_the_jobs_of_a_run_that_has_begun(project, tmp_path):
    plan, planned = Plan.empty(machine.describe(), tmp_path), project.build()
    plan.builds[planned.name] = planned
    plan.write()
    project.write("main.cpp", "#error")
    assert (
        Plan.model_validate_json(plan.file.read_bytes()).builds[planned.name].path == planned.path
    )


def test_a_script_that_wraps_the_compiler_counts_by_its_content(project, tmp_path):
    wrapper, names = tmp_path / "c++", set()
    compiler = target("cpu").cxx.model_copy(update={"path": str(wrapper)})
    wrapped = target("cpu").model_copy(update={"cxx": compiler})
    for flag in ("-O1", "-O2"):
        wrapper.write_text(f'#!/bin/sh\nexec g++ "$@" {flag}\n')
        names.add(Build(**dict(project.build()) | {"target": wrapped, "name": ""}).name)
    assert len(names) == 2


def test_a_new_value_of_a_switch_rebuilds_no_unit_that_has_another(monkeypatch):
    def unit():
        return build.unit("fq2.mul", Variant("paper"), target("cpu"))

    unit().run()
    new = {"values": ["karatsuba", "schoolbook", "lazy"]}
    changed = catalog.switches()["fq2_mul"].model_copy(update=new)
    monkeypatch.setitem(catalog.switches(), "fq2_mul", changed)
    assert unit().path.exists()


def test_an_edit_to_an_operations_entry_renames_only_its_familys_units(monkeypatch):
    def names():
        return [build.unit(op, Variant("paper"), target("cpu")).name for op in ("fq.mul", "g1.mul")]

    field, g1 = names()
    changed = catalog.operations()["fq.add"].model_copy(update={"type": "Another"})
    monkeypatch.setitem(catalog.operations(), "fq.add", changed)
    assert (names()[0] == field, names()[1] == g1) == (False, True)


def test_a_unit_follows_the_users_flags_and_the_files_that_they_name(tmp_path, monkeypatch):
    def unit():
        return build.unit("sm3.hash", Variant("paper"), target("cpu"))

    (folder := tmp_path / "a $folder 'of' 我").mkdir()
    header, script = folder / "forced.hpp", folder / "script.ld"
    monkeypatch.setenv("GAPSBENCH_CACHE", str(folder / "cache"))
    monkeypatch.setenv("CXXFLAGS", shlex.join(["-include", str(header)]))
    monkeypatch.setenv("LDFLAGS", shlex.quote(str(script)))
    for file in (header, script):
        file.write_text("\n")
    planned = unit().path
    unit().run()
    assert planned.exists()
    for file in (header, script):
        file.write_text("\n\n")
        assert not unit().path.exists(), file.name
        file.write_text("\n")
    (built := unit()).path.unlink()
    built.run()
    assert unit().path.exists()


@pytest.mark.skipif(bool(toolchain.why_missing(*TOOLS)), reason="no nvcc or no nvdisasm")
def test_device_code_alone_has_the_machine_code_of_the_whole_unit():
    whole = build.unit("fq.mul", Variant("paper"), target("cuda"))
    architecture = whole.target.architecture
    card = Gpu.model_construct(architecture=architecture, memory_bytes=80 * 10**9)
    assert build.unit_to_inspect("fq.mul", Variant("paper"), architecture, card).path == whole.path
    alone = build.unit_to_inspect("fq.mul", Variant("paper"), architecture, gpu=None)
    build.run_all([whole, alone])
    assert alone.path.name == "unit.cubin"
    assert disassemble(alone.path, "fq.mul").code == disassemble(whole.path, "fq.mul").code


def _with_own_header(checkout, folder):
    """Makes fq.mul multiply as a header outside the checkout says. Returns it, and the flags."""
    checkout.edit(CHAINS, "#pragma once", "#pragma once\n#include <mine.hpp>")
    checkout.edit(CHAINS, "x = x * y;", "x = PRODUCT;")
    (folder := folder / "my headers").mkdir()
    (folder / "mine.hpp").write_text("#define PRODUCT x * y\n")
    return folder / "mine.hpp", {"CXXFLAGS": f"-I'{folder}' -march=native"}


@pytest.mark.exhaustive
def test_compare_sees_that_the_users_own_header_was_broken(checkout, tmp_path):
    header, env = _with_own_header(checkout, tmp_path)
    command = ["compare", "paper", "paper", "--op", "fq.mul", "--backend", "cpu", "--no-sass"]
    assert checkout.run(*command, "--seconds", "0.01", env=env).returncode == 0
    header.write_text("#define PRODUCT x * x\n")
    result = checkout.run(*command, env=env)
    assert (result.returncode, "| wrong" in result.stdout) == (1, True)


@pytest.mark.skipif(bool(toolchain.why_missing(*TOOLS)), reason="no nvcc or no nvdisasm")
def test_sass_reads_the_users_own_header(checkout, tmp_path):
    header, env = _with_own_header(checkout, tmp_path)

    def multiplies():
        result = checkout.run("sass", "paper", "--no-counts", "--json", env=env)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)[0]["per_operation"]["multiplies"]

    once = multiplies()
    header.write_text("#define PRODUCT x * y * y\n")
    assert multiplies() > 1.9 * once
