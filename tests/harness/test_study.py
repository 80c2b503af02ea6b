import pytest

from gapsbench.errors import InputError
from gapsbench.harness import study_files

SMALLEST = """operations: [g1.mul]
variants: [paper, paper+scalar_mul=wnaf]
batch: 2^0..2^20
repetitions: 10
"""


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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("operation: [g1.mul]", "unknown key 'operation'. Did you mean 'operations'?"),
        (
            "operations: [g1.mull]",
            "operations: unknown operation 'g1.mull'. Did you mean 'g1.mul'?",
        ),
        ("operations: [g1.member]", "unknown operation"),
        ("operations: []", "at least one"),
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
        ("operations: bn254.pairing", "only mcl has bn254.pairing"),
        (SMALLEST + "view: threshold", "needs the GPU, and `with_cpu: true` or `libraries:`"),
        (SMALLEST + "view: threshold\nwith_cpu: true", "needs one variant"),
        ("{operations: g1.mul, variants: best, view: threshold, libraries: mcl}", "end_to_end"),
        (SMALLEST + "batch: 4", "line 5: the key 'batch' is given twice"),
        (SMALLEST.replace(": 10", ": 0"), "repetitions"),
        ("operations: [g1.mul\nbatch: 4", "line 2"),
        ("", "expected keys"),
        (b"title: \xff\n", "line 1: not valid Unicode"),
        ("a: " + "[" * 5000, "nested too deeply"),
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
    assert list(study_files.resolve(["xie", "xie/table3"])) == ["xie/table2", "xie/table3"]
    with pytest.raises(InputError, match="Did you mean 'gaps/table4'"):
        study_files.resolve(["gaps/tabel4"])
    with pytest.raises(InputError, match="cannot read"):
        study_files.resolve([str(tmp_path / "absent.yaml")])
    with pytest.raises(InputError, match="both be 'mine'"):
        study_files.resolve([str(study_file(SMALLEST, name)) for name in ("mine.yaml", "mine.yml")])


def test_the_cpu_and_quick_runs_are_smaller():
    table4 = study_files.resolve(["gaps/table4"])["gaps/table4"]
    assert table4.sized("cuda", quick=False).batch == [2**i for i in range(21)]
    assert max(table4.sized("cpu", quick=False).batch) == 128
    quick = table4.sized("cuda", quick=True)
    assert (quick.batch, quick.repetitions) == ([1, 16, 256, 4096, 65536], 3)


def test_where_a_study_runs(study_file):
    text = "operations: [pairing, bn254.pairing]\nlibraries: MCL\nthreads: [1, All]"
    loaded = study_files.load(study_file(text))
    assert (loaded.backends("cuda"), loaded.backends("cpu")) == (["cuda", "mcl"], ["cpu", "mcl"])
    assert [row.operation for row in loaded.rows_on("cpu")] == ["pairing"] * 2
    assert [row.operation for row in loaded.rows_on("mcl")] == ["pairing", "bn254.pairing"]
    counts = [loaded.thread_counts(*where) for where in (("cuda", 8), ("mcl", 8), ("mcl", 1))]
    assert counts == [[1], [1, 8], [1]]
    assert study_files.load(study_file(text + "\ncpu_only: on")).backends("cuda") == ["cpu", "mcl"]


@pytest.mark.parametrize("name", [name for name in study_files.built_in() if name[-1].isdigit()])
def test_every_published_row_has_a_measured_one(name):
    loaded = study_files.resolve([name])[name]
    pairs = {(r.operation, variant) for r in loaded.rows() for variant in (None, str(r.variant))}
    for row in loaded.published.rows:
        if row.platform in (None, "RTX 3080"):
            assert all((op, row.variant) in pairs for op in row.operation.split(" + "))
