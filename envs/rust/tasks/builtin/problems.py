"""Generate a built-in problem from its id: a family, its parameters, a form and random cases."""

from functools import cache
from random import Random

from truegym.core.errors import BadInput, Fault
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.tasks.ids import TaskId, make_rng
from truegym.core.tasks.source import find_family
from truegym.envs.rust.build.compiler import HARNESS, Checks, Submission, compile_with
from truegym.envs.rust.build.execution import Timeout, run_cases
from truegym.envs.rust.grading.name_pinning import pin_standard_names
from truegym.envs.rust.grading.problem import MIN_BASELINE_S, GeneratedCase, Problem, TimeBaseline
from truegym.envs.rust.tasks.builtin.demands import add_demands
from truegym.envs.rust.tasks.builtin.edge_cases import EDGE_CASES, draw_edge_seeds, read_edge_generator
from truegym.envs.rust.tasks.builtin.family import FORMS, Form, Instance, load_families
from truegym.envs.rust_common.syntax.tokens import list_words, parse

EXAMPLES, ORDINARY_CASES = 3, 40
HIDDEN = ORDINARY_CASES + EDGE_CASES
TIMEOUT = Timeout(cpu_seconds=0.4, wall_seconds=5)
COURSE: tuple[tuple[str, Form], ...] = (
    ("scaled_multiples", "broken"),
    ("longer_label", "broken"),
    ("parse_port", "write"),
    ("shape_costs", "wrong"),
    ("frequent_words", "write"),
    ("bounded_stack", "broken"),
    ("shared_tally", "broken"),
    ("linked_stack", "wrong"),
    ("window_peaks", "write"),
    ("calculator", "write"),
)

_CANDIDATE_INPUTS = 100
_MAX_REVEALING_INPUTS = 8
_MIN_LARGE_BASELINE_S = 0.005
_REFERENCE_TIMEOUT = Timeout(cpu_seconds=10, wall_seconds=120)
_INSTRUCTIONS = {
    "write": "Write the code. Keep the names and signatures below.",
    "broken": "The code below doesn't compile. Mend it, and send all of it.",
    "wrong": "The code below compiles but gives wrong answers. Mend it, and send all of it.",
}
# A line sent to the reference starts with one of these, to ask for one kind of input or for an answer.
_INPUT, _LARGE, _EDGE, _ANSWER = range(4)


def choose(task_id: TaskId) -> tuple[Instance, Form, Random]:
    """Choose what `generate` takes. The id's variant may name a family, a form, or both in any order."""
    families, parts = load_families(), set(task_id.variant.split("-")) - {""}
    forms = [form for form in FORMS if form in parts]
    pool = [find_family(families, name, "task_id") for name in sorted(parts - set(FORMS))]
    if len(forms) > 1 or len(pool) > 1:
        raise BadInput(f"task_id: {task_id.variant!r:.80} names more than one family or form")
    place = (task_id.split,), (task_id.difficulty,)
    pool = pool or [family for family in families.values() if (family.splits, family.difficulties) == place]
    forms, rng = forms or list(FORMS), task_id.random()
    # The three demo tasks of a difficulty show the three forms.
    form = forms[task_id.index % len(forms)] if task_id.split == "demo" else rng.choice(forms)
    return families[rng.choice(pool).name].draw(rng), form, rng


def describe_content(task_id: TaskId) -> str:
    """Return what a task asks, without its examples, which would need a compile."""
    instance, form, _ = choose(task_id)
    return f"{instance.description}\n{getattr(instance, form)}"


def generate_course_problem(position: int) -> Problem:
    (name, form), rng = COURSE[position], make_rng("course", position)
    return generate(load_families()[name].draw(rng), form, rng)


def draw_seeds(family: str, rng: Random) -> tuple[list[int], list[int]]:
    """Draw the seeds of `input` and of `edge`. The latter have their own stream, so the examples stay."""
    seeds = [rng.getrandbits(63) for _ in range(_CANDIDATE_INPUTS)]
    return seeds, draw_edge_seeds(family, make_rng("edges", seeds[0]))


def generate(instance: Instance, form: Form, rng: Random) -> Problem:
    seeds, edge_seeds = draw_seeds(instance.name, rng)
    requests = [*(f"{_INPUT} {seed}" for seed in seeds), *(f"{_EDGE} {seed}" for seed in edge_seeds)]
    drawn, _ = _ask_reference(instance, requests)
    lines, edges = list(dict.fromkeys(drawn[: len(seeds)])), drawn[len(seeds) :]
    results, times = _ask_reference(instance, [f"{_ANSWER} {line}" for line in lines + edges])
    answers = dict(zip(lines + edges, results, strict=True))
    ordinary = {line: answers[line] for line in lines}
    revealing = _find_revealing_inputs(instance, ordinary)
    if not revealing and form == "wrong":
        form = "write"
    examples = _choose_examples(ordinary, revealing)
    # Ordinary inputs also take the places of edge cases that came twice.
    ranked = dict.fromkeys([*edges, *revealing[:_MAX_REVEALING_INPUTS], *lines])
    hidden = [line for line in ranked if line not in examples][:HIDDEN]
    cases = [
        GeneratedCase(f"{kind} {number}", kind == "example", line, answers[line], _write_call(instance, line))
        for kind, chosen in (("example", examples), ("hidden", rng.sample(hidden, len(hidden))))
        for number, line in enumerate(chosen, 1)
    ]
    on_tests = TimeBaseline(max(sum(times) * len(cases) / len(times), MIN_BASELINE_S))
    checks = _build_checks(instance)
    problem = Problem(
        description=_write_description(instance, form, cases[: len(examples)]),
        header=getattr(instance, form),
        checks=checks,
        test_names=frozenset(list_words(parse(checks.source))),
        cases=tuple(cases),
        timeout=TIMEOUT,
        solution=instance.solution,
        time_baseline=lambda: _time_large_input(instance) if instance.timed else on_tests,
        # A newer Clippy may have a lint that the family didn't foresee.
        forgiven_lints=_compile_reference(instance)[1],
        near_miss=instance.wrong if revealing else None,
    )
    return add_demands(problem, instance)


def _find_revealing_inputs(instance: Instance, answers: dict[str, str]) -> list[str]:
    """Find the inputs on which the family's known bug shows. The cases of every form include some."""
    library, _ = _compile(instance, instance.wrong, _build_checks(instance))
    outcomes = zip(answers, run_cases(library, list(answers), TIMEOUT), strict=True)
    return [line for line, outcome in outcomes if outcome.answer != answers[line]]


def _choose_examples(answers: dict[str, str], revealing: list[str]) -> list[str]:
    """Prefer inputs of medium length with different answers. The first reveals the bug, if others do too."""
    by_length = sorted(answers, key=len)
    ranked = by_length[len(by_length) // 3 :] + by_length[: len(by_length) // 3]
    first = [line for line in ranked if line in revealing][: len(revealing) > 1]
    chosen: dict[str, str] = {}
    for line in [*first, *(line for line in ranked if line not in revealing), *ranked]:
        chosen.setdefault(answers[line], line)
    return list(chosen.values())[:EXAMPLES]


def _write_call(instance: Instance, line: str) -> str:
    return f"{instance.shown_name}{line if instance.arity > 1 else f'({line})'}"


def _write_description(instance: Instance, form: Form, examples: list[GeneratedCase]) -> str:
    parts = [instance.description]
    if instance.shown_name == "check":
        parts.append(f"The tests call it like this:\n\n```rust\n{instance.check}\n```")
    shown = "\n".join(f"{case.call} gives {case.constant}" for case in examples)
    return "\n\n".join([*parts, f"Examples:\n\n```text\n{shown}\n```", _INSTRUCTIONS[form]])


# The families have a fixed number of instances, so this cache needs no bound.
@cache
def _build_checks(instance: Instance, with_generators: bool = False) -> Checks:
    """The input generators are compiled only with the reference, never with a submission."""
    arguments = ", ".join([f"::{HARNESS}::Argument::read(line)"] * instance.arity)
    body = f"::{HARNESS}::report_answer(&check({arguments}))"
    if with_generators:
        call = "report_answer(&{}(&mut Gen::new(u64::read(line))))".format
        body = f"""use ::{HARNESS}::{{Argument, Gen, report_answer}};
        {instance.generators}
        {read_edge_generator(instance.name)}
        match usize::read(line) {{
            {_INPUT} => {call("input")},
            {_LARGE} => {call("large") if instance.timed else "()"},
            {_EDGE} => {call("edge")},
            _ => {body},
        }}"""
    imports = f"use super::*; {pin_standard_names(parse(instance.check), parse(instance.solution))}"
    if "Debug" in instance.check + body:
        imports += f"use ::{HARNESS}::real::fmt::Debug;"
    return Checks(f"{imports}\n{instance.check}\nfn case(line: &mut ::{HARNESS}::Input) {{ {body} }}")


def _compile(instance: Instance, code: str, checks: Checks) -> tuple[bytes, int]:
    """Return the library and the number of its warnings."""
    compiled = compile_with(Submission(code), checks)
    if compiled.library is None:
        raise Fault(f"the family {instance.name} doesn't compile:\n{compiled.output}")
    return compiled.library, len(compiled.warnings)


def _compile_reference(instance: Instance) -> tuple[bytes, int]:
    return _compile(instance, instance.solution, _build_checks(instance, with_generators=True))


def _ask_reference(instance: Instance, lines: list[str]) -> tuple[list[str], list[float]]:
    """Return the reference's answer to each line, and the seconds that each took."""
    outcomes = run_cases(_compile_reference(instance)[0], lines, _REFERENCE_TIMEOUT)
    for line, outcome in zip(lines, outcomes, strict=True):
        if outcome.answer is None:
            raise Fault(f"the family {instance.name} fails on {line:.200}: {outcome.message}")
    return [outcome.answer or "" for outcome in outcomes], [outcome.seconds for outcome in outcomes]


@cache_by_bytes(32 * MIB)
def _time_large_input(instance: Instance) -> TimeBaseline:
    (line,), _ = _ask_reference(instance, [f"{_LARGE} 0"])
    answers, times = _ask_reference(instance, [f"{_ANSWER} {line}"] * 3)
    large = GeneratedCase("large", False, line, answers[0], call="")
    return TimeBaseline(max(min(times), _MIN_LARGE_BASELINE_S), large)
