"""Sets up pytest: its options, a quick compiler, and the fixtures that many tests use."""

import fcntl
import json
import os
from itertools import product

import pytest
from hypothesis import settings

from gapsbench.common import paths
from gapsbench.host import toolchain
from gapsbench.inputs import cases
from tests import wheel
from tests.checkout import Checkout
from tests.support import GPU, QUICK_FLAGS, needs_gpu, wrapped_compiler

pytest.register_assert_rewrite("tests.kernel_outputs", "tests.known_answers")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
paths.prepare_environment()  # So the tests' own caches share one list of fonts.

_OPT_IN = {"exhaustive": "slow", "slurm": "starts a Slurm of its own, as root"}


def pytest_addoption(parser):
    parser.addoption(
        "--exhaustive", action="store_true", help="all builds and runs, fully optimized"
    )
    parser.addoption("--slurm", action="store_true", help="start a Slurm on loopback, as root")


def pytest_configure(config):
    os.environ["GAPSBENCH_TOLERANCE"] = "1"  # The tests run side by side, and disturb each other.
    if not config.getoption("exhaustive") and "FULL_CXX" not in os.environ:
        _use_a_quick_compiler()


def _use_a_quick_compiler():
    """Compiles as a draft does, but without GAPSBENCH_DRAFT, under which no time is stored."""
    full = os.environ["FULL_CXX"] = toolchain.require("c++").path
    os.environ.setdefault("CUDAHOSTCXX", full)
    os.environ["CXX"] = wrapped_compiler("quick-c++", QUICK_FLAGS).path
    toolchain.find.cache_clear()


def pytest_collection_modifyitems(config, items):
    for item, (name, why) in product(items, _OPT_IN.items()):
        if item.get_closest_marker(name) and not config.getoption(name):
            item.add_marker(pytest.mark.skipif(True, reason=f"{why}: needs --{name}"))


@pytest.fixture(autouse=True)
def _share_the_card(request):
    """Lets the GPU's tests run side by side, but none beside one that is marked `alone_on_card`."""
    if not GPU or needs_gpu.mark not in request.node.iter_markers():
        yield
        return
    is_alone = request.node.get_closest_marker("alone_on_card")
    (folder := paths.cache() / "tools").mkdir(parents=True, exist_ok=True)
    with (folder / "queue.lock").open("a") as queue, (folder / "card.lock").open("a") as card:
        fcntl.flock(queue, fcntl.LOCK_EX)  # No later test may pass one that waits for the card.
        fcntl.flock(card, fcntl.LOCK_EX if is_alone else fcntl.LOCK_SH)
        fcntl.flock(queue, fcntl.LOCK_UN)
        yield
        fcntl.flock(card, fcntl.LOCK_UN)  # A forked process may keep the file open.


@pytest.fixture
def case_file(tmp_path):
    def write(entries):
        path = tmp_path / "cases.json"
        path.write_text(json.dumps(entries))
        return path

    return write


@pytest.fixture
def load_cases(case_file):
    return lambda entries: cases.load(case_file(entries))


@pytest.fixture
def study_file(tmp_path):
    def write(text, name="mine.yaml"):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return wheel.install(tmp_path_factory.mktemp("install"))


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)
