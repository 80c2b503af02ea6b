"""Tests which copy of a baseline library is taken, where a machine has several."""

import pytest

from gapsbench.build import libraries

locate = libraries.locate.__wrapped__  # Without its cache.


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(variable, *files):
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).touch()
        for name in ("GMSSL_ROOT", "RELIC_ROOT", "MCL_ROOT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(variable, str(tmp_path))

    return write


@pytest.mark.parametrize("variable", ["GMSSL_ROOT", "CMAKE_PREFIX_PATH"])
@pytest.mark.parametrize("file", ["lib/libgmssl.so", "libgmssl.so", "lib64/libgmssl.so"])
def test_an_installed_copy_comes_before_the_wheel(install, tmp_path, variable, file):
    install(variable, file)
    assert locate("gmssl") == libraries.Copy(tmp_path / file, None, "an installed copy")


def test_relic_may_be_static_and_needs_its_headers(install, tmp_path):
    install("RELIC_ROOT", "lib/librelic_s.a")
    with pytest.raises(libraries.UnavailableError, match=r"comes without relic\.h"):
        locate("relic")
    install("RELIC_ROOT", "include/relic/relic.h")
    assert locate("relic").headers == tmp_path / "include" / "relic"


@pytest.mark.parametrize(
    ("file", "reason"), [("README", "holds no libmcl"), ("lib/libmcl.a", "needs the shared")]
)
def test_a_named_root_is_not_passed_over_for_the_wheel(install, file, reason):
    install("MCL_ROOT", file)
    with pytest.raises(libraries.UnavailableError, match=reason):
        locate("mcl")
