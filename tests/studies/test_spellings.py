"""Studies as people write them: each spelling means what the plain one does, or is refused."""

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError
from gapsbench.studies import study_files

ALL = ", ".join(catalog.public_operations())


@pytest.fixture
def load(study_file):
    return lambda text: study_files.load(study_file(f"operations: sm9.sign\n{text}"))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("variants: xie, best", "variants: [xie, best]"),
        ("variants: xie\N{FULLWIDTH COMMA}best", "variants: [xie, best]"),
        ("variants: \N{FULLWIDTH LATIN SMALL LETTER X}ie", "variants: xie"),
        ("timing: End to end", "timing: end_to_end"),
        ("timing: kernel, end-to-end", "timing: [kernel, end_to_end]"),
        ("with-cpu: yes\ncpu batch: 4", "with_cpu: true\ncpu_batch: 4"),
        ("workloads: fixed key", "workloads: fixed_key"),
        ("budget: 7s", "budget: 7"),
        ("budget: 500 ms", "budget: 0.5"),
        ("budget: 2 minutes", "budget: 120"),
        ("service: {seconds: 2s}", "service: {seconds: 2}"),
        ("libraries: []\nsass:\ngroups: ~\npublished: null", ""),
        ("libraries: []\neach: arith, block", "each: [arith, block]"),
        ("each: {block: [64,128]}", "each: {block: [64, 128]}"),
        ("ladder: inline=add, unroll=fq", "ladder: [inline=add, unroll=fq]"),
        ("batch: [1,16]", "batch: [1, 16]"),
        ("batch: [1,16,256]", "batch: [1, 16, 256]"),
        ("batch: [64,128,256]", "batch: [64, 128, 256]"),
        ("batch: [2^4,256]", "batch: [16, 256]"),
        ("batch: 16, 384", "batch: [16, 384]"),
        ("threads: [1,128]", "threads: [1, 128]"),
        ("threads: 2^3, all", "threads: [8, all]"),
        ("seed: 2\n---\n", "seed: 2"),
        ("seed: 2\n...\n---\n# The end.\n", "seed: 2"),
        ("seed: 2\n<<: [{seed: 3, batch: 4}, {batch: 5}]", "seed: 2\nbatch: 4"),
        (
            "groups:\n- &a {operations: g1.mul, variants: xie}\n- {<<: *a, operations: g2.mul}",
            "groups: [{operations: g1.mul, variants: xie}, {operations: g2.mul, variants: xie}]",
        ),
        (
            "common: &a {variants: xie}\ngroups: {<<: *a, operations: g1.mul}",
            "groups: {operations: g1.mul, variants: xie}",
        ),
    ],
)
def test_a_spelling_means_what_the_plain_one_does(load, written, plain):
    assert dict(load(written)) == dict(load(plain))


def test_a_space_after_a_comma_makes_a_list(load):
    assert load("batch: [16, 384]").batch == [16, 384]


@pytest.mark.parametrize(
    "text",
    [
        "batch: [16,384]",
        "batch: 16,384",
        "batch: [1, 16,384]",
        "batch: [16,384,65,536]",
        "batch: [1..16,384]",
        "cpu_batch:\n- 16,384",
        "threads: [1,024]",
        "workloads: [message_bytes=16,384]",
        "service: {rate: [100,200,400]}",
        "service: {connections: [16,500]}",
    ],
)
def test_a_comma_that_may_separate_thousands_is_refused(load, text):
    with pytest.raises(InputError, match=r"line \d: .* may separate thousands or items"):
        load(text)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("---\noperations: g1.mul", "line 3: a second document begins here."),
        ("title: SM9: signing", "quote text that has a colon."),
        ("variants:\n\t- best", "Write spaces in place of tabs."),
        ("batch: [1", "this is not valid YAML (while parsing a flow sequence, expected"),
        ("<<: best", "`<<:` takes a mapping"),
        ("common: &a {seed: 2}", "unknown key 'common'."),
        ("service: {rate: 16,384}", "'16,384' is neither a plain number nor a list in brackets."),
        ("variants: []", "the key 'variants' is empty. Give it at least one value, or leave it"),
        ("cpu_operations: []", "the key 'cpu_operations' is empty."),
        ("groups: {operations: g1.mul}", "the key `variants:` is missing."),
        ("groups: g1.mul", "this must be a mapping, with keys such as `operations:`."),
        ("with_cpu: maybe", "'maybe' is neither true nor false."),
        ("repetitions: 0", "the number must be from 1 to 10,000, not 0."),
        ("budget: 5m", "'5m' is not a time above 0"),
        ("budget: 1,5", "'1,5' is not a time above 0"),
        ("service: {zipf: high}", "'high' is not a number"),
        ("title: [a]", "this takes one value, not a list or a mapping."),
        (f"cpu_batch: &a 1{', 1' * 30_000}\nbatch: *a", "more than 50,000 values"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_says_what_is_wrong_in_a_sentence(load, text, sentence):
    with pytest.raises(InputError) as error:
        load(text)
    assert sentence in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        f"operations: fq.mul\nthreads: {[*range(1, 201)]}\nbatch: {[*range(1, 2001)]}",
        f"operations: [{ALL}]\nsass: {[*range(100, 400)]}",
        f"operations: [{ALL}]\ngrid: [sbox, interleave, block]\nthreads: [1, 2, 3, 4]",
        f"claims: [&c {{text: t, batch: 1, over: xie, at_least: 1, operations: [{ALL}]}}"
        f"{', *c' * 200}]",
    ],
    ids=["threads", "sass", "grid", "claims"],
)
def test_a_study_that_is_too_large_is_refused_before_its_variants_are_compared(
    study_file, monkeypatch, text
):
    monkeypatch.delattr(Variant, "effect_on")
    with pytest.raises(InputError, match=r"(rows|cells), and the limit is"):
        study_files.load(study_file(text))
