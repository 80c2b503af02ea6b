"""Identifies this machine's processor and its first visible GPU."""

import ctypes
import hashlib
import importlib
import os
import platform
import re
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from gapsbench.results.schema import Gpu, Machine

# The extensions of x86 that CPU code may be compiled for, as /proc/cpuinfo and `g++ -m` name them.
MULX, IFMA = ("bmi2", "adx"), ("avx512f", "avx512ifma")

_VISIBLE = "CUDA_VISIBLE_DEVICES"

_NO_DEVICE, _INVALID_DEVICE, _DRIVER_MISMATCH = 100, 101, 803  # CUresult
# CUdevice_attribute
_CLOCK_KHZ, _MULTIPROCESSORS, _MAJOR, _MINOR = 13, 16, 75, 76


def cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The number of processors that this process may use, within a container's quota."""
    allowed = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # Without a quota, the first word is "max".
        quota, period = map(int, quota_file.read_text().split())
        return max(1, min(allowed, quota // period))
    return allowed


def memory_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def cpuinfo(key: str) -> list[str]:
    """The value that /proc/cpuinfo gives this key for each core. Empty if it has no such key."""
    with suppress(OSError):
        return re.findall(rf"^{key}\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return []


def _cpu_name() -> str:
    model = next(iter(cpuinfo("model name")), platform.machine())
    return " ".join(re.sub(r"\((R|TM)\)|@.*| CPU| Processor", "", model).split())


def operating_system() -> str:
    """The host's kernel. The sandbox gVisor is known by the date that it gives for its build."""
    sandbox = " (gVisor)" if "Jan 10 15:06:54 PST 2016" in platform.version() else ""
    return f"{platform.system()} {platform.release()}{sandbox}"


@cache
def has_extensions(*names: str) -> bool:
    return any(set(names) <= set(flags.split()) for flags in cpuinfo("flags"))


@cache
def _driver_or_failure() -> ctypes.CDLL | str:
    """Opens the CUDA driver, or says why not. Unlike NVML, it honours CUDA_VISIBLE_DEVICES."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "NVIDIA's driver (libcuda.so.1) is not installed."
    count = ctypes.c_int()
    status = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
    if status in (_NO_DEVICE, _INVALID_DEVICE) or not (status or count.value):
        hidden = f" {_VISIBLE} is '{os.environ[_VISIBLE]}'." if _VISIBLE in os.environ else ""
        return f"The CUDA driver shows no device: try nvidia-smi.{hidden}"
    if status == _DRIVER_MISMATCH:
        return "The driver's library and its kernel module differ in version: reboot."
    return f"The CUDA driver does not start (error {status}): try nvidia-smi." if status else cuda


def _driver() -> ctypes.CDLL | None:
    return None if isinstance(cuda := _driver_or_failure(), str) else cuda


def why_no_gpu() -> str | None:
    return cuda if isinstance(cuda := _driver_or_failure(), str) else None


def nvml() -> ModuleType:
    """NVML's binding. Importing it is slow, so a process that asks no card is spared that."""
    return importlib.import_module("pynvml")


def _driver_version(cuda: ctypes.CDLL, ask_nvml: bool) -> str:
    version = ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    supports = f"CUDA {version.value // 1000}.{version.value % 1000 // 10}"
    if ask_nvml:
        with suppress(nvml().NVMLError):
            nvml().nvmlInit()
            return f"{nvml().nvmlSystemGetDriverVersion()} ({supports})"
    return supports


def one_gpu_environment() -> dict[str, str]:
    """The environment variable with which a process sees only the first visible card."""
    return {_VISIBLE: os.environ.get(_VISIBLE, "0").partition(",")[0]}


def gpu_uuid() -> str | None:
    if (cuda := _driver()) is None:
        return None
    raw = ctypes.create_string_buffer(16)
    cuda.cuDeviceGetUuid(raw, 0)
    return f"GPU-{uuid.UUID(bytes=raw.raw)}"


def find_gpu(ask_nvml: bool = True) -> Gpu | None:
    if (cuda := _driver()) is None:
        return None

    def attribute(key: int) -> int:
        value = ctypes.c_int()
        cuda.cuDeviceGetAttribute(ctypes.byref(value), key, 0)
        return value.value

    name = ctypes.create_string_buffer(256)
    cuda.cuDeviceGetName(name, len(name), 0)
    memory = ctypes.c_size_t()
    cuda.cuDeviceTotalMem_v2(ctypes.byref(memory), 0)
    return Gpu(
        name=name.value.decode(),
        architecture=10 * attribute(_MAJOR) + attribute(_MINOR),
        multiprocessors=attribute(_MULTIPROCESSORS),
        clock_mhz=attribute(_CLOCK_KHZ) // 1000,
        memory_bytes=memory.value,
        driver=_driver_version(cuda, ask_nvml),
    )


def describe(ask_nvml: bool = True) -> Machine:
    """Without NVML, which is slow to start, the driver's description lacks its release."""
    gpu, cpu = find_gpu(ask_nvml), _cpu_name()
    parts = (gpu.name if gpu else "no GPU", cpu)
    name = "_".join(re.sub(r"[^a-z0-9]+", "-", part.lower()).strip("-") for part in parts)
    return Machine(name=name, cpu=cpu, cores=cores(), gpu=gpu)


def _machine_id() -> str:
    """The ID of this installation, which tells apart the many hosts that are called localhost."""
    with suppress(OSError):
        return Path("/etc/machine-id").read_text()
    return ""


def device_id(backend: str) -> str:
    """A hash that tells this card, or host, from others of its model without revealing its name."""
    unique = gpu_uuid() if backend == "cuda" else platform.node() + _machine_id()
    return hashlib.sha256(str(unique).encode()).hexdigest()[:8]


def with_planned_gpu(architecture: int) -> Machine:
    """This machine with a card of which only the architecture is known. A build needs no more."""
    unknown = dict.fromkeys(["multiprocessors", "clock_mhz", "memory_bytes"], 1)
    gpu = Gpu(name="", architecture=architecture, driver="", **unknown)
    return describe().model_copy(update={"gpu": gpu})
