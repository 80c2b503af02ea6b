"""Makes a private copy of the project, for tests that edit its sources."""

import csv
import os
import shutil

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.checks import folding
from tests.support import ROOT, finish, start, target

_PARTS = (
    *("harness", "kernels", "baselines", "variants", "configs", "analysis"),
    "profiles",
    "results/reference",
)


class Checkout:
    """The copy's cache starts with the runner, the folding library and `paper`'s field unit."""

    def __init__(self, folder, backend="cpu"):
        self.root, self.out, self.backend = folder / "a checkout", folder / "out {x} 结果", backend
        for part in _PARTS:
            # The bytecode comes along, except for the files that Python is writing just now.
            ignore = shutil.ignore_patterns("*.pyc.*")
            shutil.copytree(ROOT / part, self.root / part, symlinks=True, ignore=ignore)
        shutil.copy(ROOT / "Snakefile", self.root)
        self.cache = self.root / "build"
        ready = [
            build.runner(target(backend)),
            folding.library_build(),
            build.unit("fq.mul", Variant("paper"), target(backend)),
        ]
        self.add_to_cache(ready)

    def add_to_cache(self, builds):
        """Copies builds from the tests' common cache, so that the copy need not compile them."""
        build.run_all(builds)
        for done in builds:
            shutil.copytree(done.path.parent, self.cache / done.cache_entry)

    def edit(self, file, old, new):
        """Replaces text in a file, and sets the file's time back to long before any build."""
        path = self.root / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        os.utime(path, (1e9, 1e9))

    def start(self, *arguments, env=None, cwd=None):
        env = {"GAPSBENCH_CACHE": str(self.cache)} | (env or {})
        return start(*arguments, root=self.root, env=env, cwd=cwd)

    def run(self, *arguments, env=None, cwd=None):
        return finish(self.start(*arguments, env=env, cwd=cwd))

    def study(self, **keys):
        defaults = {"operations": "fq.mul", "variants": "paper", "batch": "[1, 16]", "seed": 77}
        path = self.root / "my 研究.yaml"
        lines = (defaults | {"repetitions": 2} | keys).items()
        path.write_text("".join(f"{key}: {value}\n" for key, value in lines))
        return path

    def start_reproduce(self, *options, env=None, **keys):
        options = ["--backend", self.backend, "--out", self.out, *options]
        return self.start("reproduce", self.study(**keys), *options, env=env)

    def reproduce(self, *options, env=None, **keys):
        return finish(self.start_reproduce(*options, env=env, **keys))

    @property
    def results(self):
        (folder,) = (self.out / "results").iterdir()
        return folder

    def rows(self, name="summary.csv"):
        with (self.results / name).open() as file:
            return list(csv.DictReader(file))

    def snapshot(self):
        """Every build product and sample file, with its time."""
        files = [*self.cache.glob("*/*/*"), *self.results.glob("samples/*/*")]
        return {file: file.stat().st_mtime_ns for file in files}
