"""Loading a study file, the errors for a wrong one, and the rows and sizes of a study."""

import re
from pathlib import Path

import pytest

from gapsbench.common.errors import InputError
from gapsbench.studies import study_files

SMALLEST = """operations: [g1.mul]
variants: [paper, paper+scalar_mul=wnaf]
batch: 2^0..2^20
repetitions: 10
"""


def _aliases(width, depth):
    lines = (f"k{i}: &a{i} [{f'*a{i - 1}, ' * width}]\n" for i in range(1, depth))
    return "k0: &a0 x\n" + "".join(lines)


def test_the_smallest_study(study_file):
    loaded = study_files.load(study_file(SMALLEST))
    assert [(row.operation, str(row.variant)) for row in loaded.rows()] == [
        ("g1.mul", "paper"),
        ("g1.mul", "paper+scalar_mul=wnaf"),
    ]
    assert (len(loaded.batch), loaded.repetitions, loaded.timing) == (21, 10, ["kernel"])


@pytest.mark.parametrize(
    "saved",
    [
        SMALLEST.encode("utf-8-sig"),
        SMALLEST.replace("\n", "\r\n").encode("utf-16"),
        SMALLEST.upper(),
        SMALLEST.replace(" ", "\N{NO-BREAK SPACE}"),
        SMALLEST.replace("[g1.mul]", "g1.mul  # 点乘"),
    ],
)
def test_files_as_people_save_them(study_file, saved):
    assert study_files.load(study_file(saved, "other.yaml")) == study_files.load(
        study_file(SMALLEST)
    )


def test_bare_words_and_aliases_mean_what_they_say(study_file):
    text = "operations: &all [g1.mul]\ncpu_operations: *all\nwith_cpu: ON\ncpu_only: off\n"
    loaded = study_files.load(study_file(text + "each: {unroll: [off, fq]}\nseed: 0xFF"))
    assert (loaded.with_cpu, loaded.cpu_only, loaded.seed) == (True, False, 255)
    assert (loaded.each, loaded.cpu_operations) == ({"unroll": ["off", "fq"]}, ["g1.mul"])


def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="larger than"):
        study_files.load(Path("/dev/zero"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("operation: [g1.mul]", "unknown key 'operation'. Did you mean 'operations'?"),
        (
            "operations: [g1.mull]",
            "operations: unknown operation 'g1.mull'. Did you mean 'g1.mul'?",
        ),
        ("operations: [hash_drbg]", "unknown operation"),
        ("operations: []", "a study needs `operations:`"),
        ("variants: [paper]", "needs `operations:`"),
        ("groups: [{operations: pairing, variant: best}]", "entry 1: unknown key 'variant'"),
        (SMALLEST + "timing: kernal", "Did you mean 'kernel'?"),
        (SMALLEST + "published: gaps/table44", "Did you mean 'gaps/table4'?"),
        (SMALLEST + "budget: nan", "budget"),
        (SMALLEST + "workloads: fixed_keys", "Did you mean 'fixed_key'?"),
        (SMALLEST + "workloads: warm_cache", "hit_rate changes none of these operations"),
        (SMALLEST + "timing: table", "g1.mul has no table to time"),
        (
            "groups: [{operations: miller, variants: xie, "
            "against: {operation: pairing, variant: xie}}]",
            "`against` names pairing (xie), which the study does not measure",
        ),
        (SMALLEST + "libraries: [gmsl]", "unknown library 'gmsl'. Did you mean 'gmssl'?"),
        (SMALLEST + "threads: [1, 0]", "give `all`, or a number from 1 to 1024: not '0'"),
        (SMALLEST + "threads: many", "give `all`"),
        ("operations: bn254_nogami.pairing", "only mcl has bn254_nogami.pairing"),
        (SMALLEST + "view: threshold", "needs the GPU, and `with_cpu: true` or `libraries:`"),
        (
            SMALLEST + "view: threshold\nwith_cpu: true\ntiming: [kernel, end_to_end]",
            "needs one workload",
        ),
        ("{operations: g1.mul, variants: best, view: threshold, libraries: mcl}", "end_to_end"),
        (SMALLEST + "batch: 4", "line 5: the key 'batch' is given twice"),
        (SMALLEST.replace(": 10", ": 0"), "repetitions"),
        ("operations: [g1.mul\nbatch: 4", "line 2"),
        ("", "must be a mapping, with keys such as `operations:`"),
        (b"title: \xff\n", "is not text in UTF-8"),
        (SMALLEST + "seed: 0100", "line 5: seed: '0100' may be octal or decimal"),
        (SMALLEST + "budget: 010", "line 5: budget: '010' may be octal"),
        (SMALLEST + "cpu_batch:\n  - 1\n  - 0100\n  - 4", "line 7: cpu_batch: '0100'"),
        (SMALLEST + "groups:\n- operations: pairing\n  variants: bets", "line 7: groups, entry 1"),
        (SMALLEST + "\nsead: 1", "line 6: unknown key 'sead'"),
        ("a: " + "[" * 5000, "line 1: it is nested too deeply: the limit is 16"),
        ("".join(f"{' ' * i}a:\n" for i in range(900)), "line 17: it is nested too deeply"),
        (_aliases(width=1, depth=900), "nested too deeply"),
        (_aliases(width=9, depth=9), "more than 50,000 values"),
        ("title: &a [*a]", "inside its own anchor"),
        ("#" * 2**19 + "\n", "larger than 512 KiB"),
        (f"operations: g1.mul\nvariants: [{'best, ' * 1025}]", "1,025, and the limit is 1,024"),
        (f"operations: g1.mul\nladder: [{'arith=ptx, ' * 257}]", "257 steps"),
        (
            SMALLEST + f"with_cpu: on\nlibraries: [mcl]\nthreads: {[*range(1, 1025)]}\n"
            "timing: [kernel, end_to_end]\nworkloads: [default, fixed_key, warm_cache]",
            "24,588 rows",
        ),
        (
            SMALLEST + f"with_cpu: on\nthreads: {[*range(1, 500)]}\ncpu_batch: {[*range(1, 502)]}",
            "501,000 cells",
        ),
        (SMALLEST + "groups: [" + "a, " * 99 + "]", "And 89 more."),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_refusals_name_the_file_and_the_cause(study_file, text, message):
    with pytest.raises(InputError) as error:
        study_files.load(study_file(text))
    assert "mine.yaml" in str(error.value)
    assert message in str(error.value)


def test_a_workload_makes_rows_only_where_it_changes_the_work(study_file):
    text = "operations: [sm9.sign, sm9.verify]\nvariants: best\nworkloads: [default, fixed_key]"
    assert [
        (row.operation, str(row.workload)) for row in study_files.load(study_file(text)).rows()
    ] == [
        ("sm9.sign", "default"),
        ("sm9.sign", "fixed_key"),
        ("sm9.verify", "default"),
    ]


def test_names_resolve(study_file, tmp_path):
    assert list(study_files.resolve(["xie", "xie/table3"])) == [
        "xie/claims",
        "xie/table2",
        "xie/table3",
    ]
    with pytest.raises(InputError, match="Did you mean 'gaps/table4'"):
        study_files.resolve(["gaps/tabel4"])
    with pytest.raises(InputError, match="cannot read"):
        study_files.resolve([str(tmp_path / "absent.yaml")])
    with pytest.raises(InputError, match="both be 'mine'"):
        study_files.resolve([str(study_file(SMALLEST, name)) for name in ("mine.yaml", "mine.yml")])


def test_the_cpu_and_quick_runs_are_smaller():
    table4 = study_files.resolve(["gaps/table4"])["gaps/table4"]
    assert table4.for_backend("cuda", quick=False).batch == [2**i for i in range(21)]
    assert max(table4.for_backend("cpu", quick=False).batch) == 128
    quick = table4.for_backend("cuda", quick=True)
    assert (quick.batch, quick.repetitions) == ([1, 16, 256, 4096, 65536], 3)


def test_where_a_study_runs(study_file):
    text = "operations: [pairing, bn254_nogami.pairing]\nlibraries: MCL\nthreads: [1, All]"
    loaded = study_files.load(study_file(text))
    assert (loaded.backends("cuda"), loaded.backends("cpu")) == (["cuda", "mcl"], ["cpu", "mcl"])
    assert [row.operation for row in loaded.rows_on("cpu")] == ["pairing"] * 2
    assert [row.operation for row in loaded.rows_on("mcl")] == ["pairing", "bn254_nogami.pairing"]
    counts = [loaded.thread_counts(*where) for where in (("cuda", 8), ("mcl", 8), ("mcl", 1))]
    assert counts == [[1], [1, 8], [1]]
    assert study_files.load(study_file(text + "\ncpu_only: on")).backends("cuda") == ["cpu", "mcl"]


@pytest.mark.parametrize(
    "name",
    [name for name in study_files.built_in() if re.search(r"(table|fig)\d+$|guess/", name)],
)
def test_every_published_row_has_a_measured_one(name):
    loaded = study_files.resolve([name])[name]
    pairs = {(r.operation, variant) for r in loaded.rows() for variant in (None, str(r.variant))}
    for row in loaded.published.rows if loaded.published else []:
        if row.platform in (None, "RTX 3080"):
            assert all((op, row.variant) in pairs for op in row.operation.split(" + "))
