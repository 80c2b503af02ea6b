"""`doctor` and `reproduce` on machines that lack something, or whose parts do not fit."""

import subprocess
import sys

import pytest

from gapsbench.common.errors import InputError
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Tool
from gapsbench.results.schema import Gpu, Machine
from tests import mocks
from tests.support import ROOT, gapsbench, needs_nvcc


def test_doctor_tells_how_to_get_what_is_missing(tmp_path):
    broken = mocks.driver(tmp_path) | {"MOCK_STATUS": "803", "CUDACXX": "/absent/nvcc"}
    optional = gapsbench("doctor", env=broken)
    assert optional.returncode == 0
    for advice in ("Install the CUDA Toolkit", "differ in version: reboot", "Only the CPU back"):
        assert advice in optional.stdout
    required = gapsbench("doctor", env={"CXX": "/absent/g++"})
    assert required.returncode == 1
    assert "apt install g++" in required.stdout


@pytest.mark.parametrize(
    ("release", "architecture", "driver", "advice"),
    [
        ("13.0", 90, "580.1 (CUDA 13.0)", None),
        ("12.8", 80, "CUDA 12.2", None),
        ("12.8", 80, "CUDA 13.0", None),
        ("13.0", 90, "550.5 (CUDA 12.4)", "Update the driver, or install a CUDA 12 Toolkit"),
        ("13.0", 70, "CUDA 13.0", "sm_75 to sm_100, and Card is sm_70. Install an older"),
        ("12.8", 120, "CUDA 13.0", "Install a newer"),
        ("11.8", 80, "CUDA 13.0", "Install CUDA 12 or newer"),
    ],
)
def test_a_toolkit_must_fit_the_driver_and_the_card(
    tmp_path, release, architecture, driver, advice
):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text("#!/bin/sh\necho sm_75 sm_80 sm_90 sm_100\n")
    nvcc.chmod(0o755)
    card = _machine(architecture, driver).gpu
    why = toolchain.why_incompatible(
        Tool(path=str(nvcc), version=f"tools, release {release}, V1"), card
    )
    assert advice in why if advice else why is None


@needs_nvcc
def test_an_old_driver_fails_the_doctor_and_stops_a_run_before_it_builds(tmp_path):
    env = mocks.driver(tmp_path) | {"MOCK_DRIVER": "11040"}
    doctor = gapsbench("doctor", env=env)
    assert (doctor.returncode, "runs up to CUDA 11.4" in doctor.stdout) == (1, True)
    run = gapsbench("reproduce", "gaps/table5", "--out", tmp_path / "out", env=env)
    assert (run.returncode, "Update the driver" in run.stderr) == (2, True)
    other = gapsbench("reproduce", "--arch", "sm_80", "--out", tmp_path / "out", env=env)
    assert (other.returncode, "but Mock 90 is sm_90" in other.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def _machine(architecture, driver):
    sizes = dict.fromkeys(["multiprocessors", "clock_mhz", "memory_bytes"], 1)
    card = Gpu(name="Card", architecture=architecture, driver=driver, **sizes)
    return Machine(name="host", cpu="cpu", cores=1, gpu=card)


def test_a_card_before_volta_is_told_that_no_toolkit_will_do():
    pascal = _machine(61, "CUDA 12.4")
    target, why = toolchain.choose_target("auto", pascal)
    assert (target.backend, "need sm_70" in why) == ("cpu", True)
    with pytest.raises(InputError, match="need sm_70"):
        toolchain.choose_target("cuda", pascal)


@pytest.mark.parametrize(
    ("architecture", "driver", "advice"),
    [(86, 13000, "extras"), (86, 12040, "Update it to 580"), (70, 13000, "For sm_70")],
)
def test_nvcc_comes_as_a_wheel_only_where_that_fits(tmp_path, architecture, driver, advice):
    card = _machine(architecture, f"CUDA {driver // 1000}.0").gpu
    assert advice in toolchain.how_to_get_nvcc(card)
    env = mocks.driver(tmp_path) | {"MOCK_SM": str(architecture), "MOCK_DRIVER": str(driver)}
    ask = "import runpy, sys; print(runpy.run_path(sys.argv[1])['fits_nvcc_wheel']())"
    answer = subprocess.check_output([sys.executable, "-c", ask, ROOT / "run"], env=env, text=True)
    assert answer.strip() == str(advice == "extras")


@needs_nvcc
def test_a_host_compiler_that_nvcc_cannot_use_is_named():
    assert "nvcc does not compile with /absent/g++" in (
        gapsbench("doctor", env={"CUDAHOSTCXX": "/absent/g++"}).stdout
    )
