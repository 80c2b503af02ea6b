"""What this machine is: its processor and its first visible GPU."""

import ctypes
import os
import platform
import re
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import pynvml

from gapsbench.records import Gpu, Machine

# CUdevice_attribute
_CLOCK_KHZ, _MULTIPROCESSORS, _MAJOR, _MINOR = 13, 16, 75, 76


def cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The processors that this process may use, within a container's quota."""
    allowed = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # Without a quota, the first word is "max".
        quota, period = map(int, quota_file.read_text().split())
        return max(1, min(allowed, quota // period))
    return allowed


def cpu_name() -> str:
    with suppress(OSError):
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return " ".join(re.sub(r"\((R|TM)\)|@.*| CPU| Processor", "", match[1]).split())
    return platform.machine()


@cache
def has_mulx() -> bool:
    with suppress(OSError):
        if match := re.search(r"^flags\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return {"bmi2", "adx"} <= set(match[1].split())
    return False


@cache
def _driver() -> ctypes.CDLL | None:
    """Asking the CUDA driver, not NVML, honours CUDA_VISIBLE_DEVICES as the runner will."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    count = ctypes.c_int()
    failed = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
    return None if failed or count.value == 0 else cuda


def _driver_version(cuda: ctypes.CDLL) -> str:
    version = ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    supports = f"CUDA {version.value // 1000}.{version.value % 1000 // 10}"
    try:
        pynvml.nvmlInit()
        return f"{pynvml.nvmlSystemGetDriverVersion()} ({supports})"
    except pynvml.NVMLError:
        return supports


def gpu_uuid() -> str | None:
    if (cuda := _driver()) is None:
        return None
    raw = ctypes.create_string_buffer(16)
    cuda.cuDeviceGetUuid(raw, 0)
    return f"GPU-{uuid.UUID(bytes=raw.raw)}"


def find_gpu() -> Gpu | None:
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
        driver=_driver_version(cuda),
    )


def describe() -> Machine:
    gpu, cpu = find_gpu(), cpu_name()
    parts = (gpu.name if gpu else "no GPU", cpu)
    name = "_".join(re.sub(r"[^a-z0-9]+", "-", part.lower()).strip("-") for part in parts)
    return Machine(name=name, cpu=cpu, cores=cores(), gpu=gpu)
