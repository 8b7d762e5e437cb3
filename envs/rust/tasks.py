"""The built-in problems: a family, its parameters, a form and generated cases, all from the task's id."""

from functools import lru_cache, partial
from random import Random

from truegym.core.errors import BadInput, Fault
from truegym.core.tasks.ids import TaskId, hashed_random
from truegym.envs.rust import shields
from truegym.envs.rust.compiler import HARNESS, Checks, compile_with
from truegym.envs.rust.execution import Deadline, Outcome, run_cases
from truegym.envs.rust.family import FORMS, Family, Form, Instance, families, instantiate
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.problem import GeneratedCase, Problem, Yardstick
from truegym.envs.rust.submission import Submission
from truegym.envs.rust.tokens import parse

EXAMPLES, HIDDEN = 3, 40
DEADLINE = Deadline(cpu_seconds=0.4, wall_seconds=5)
# Times below these say more about the machine than about the code.
LEAST_SECONDS_ON_TESTS, LEAST_SECONDS_ON_LARGE = 0.02, 0.005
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

_CANDIDATES = 100
_REVEALING = 8
_OUR_DEADLINE = Deadline(cpu_seconds=10, wall_seconds=120)
_ASK = {
    "write": "Write the code. Keep the names and signatures below.",
    "broken": "The code below doesn't compile. Mend it, and send all of it.",
    "wrong": "The code below compiles but gives wrong answers. Mend it, and send all of it.",
}
# What the reference's library does with a line, by the number that the line starts with.
_INPUT, _LARGE, _ANSWER = 0, 1, 2
_PROBLEMS: Memo[Problem] = Memo(512)


def draw(task_id: TaskId) -> Problem:
    return _PROBLEMS.get(task_id, partial(_drawn, *_chosen(task_id)))


def content(task_id: TaskId) -> str:
    """What a task asks, less its examples, which take a compile."""
    family, form, stream = _chosen(task_id)
    instance = _instance(family, stream)
    return f"{instance.description}\n{getattr(instance, form)}"


def _chosen(task_id: TaskId) -> tuple[Family, Form, Random]:
    """The task's variant may name a family of its split and difficulty, a form, or `family-form`."""
    stream = task_id.random()
    pool = [f for f in families().values() if (f.split, f.difficulty) == (task_id.split, task_id.difficulty)]
    forms = list(FORMS)
    for part in filter(None, task_id.variant.split("-")):
        if part in forms:
            forms = [form for form in forms if form == part]
        elif any(family.name == part for family in pool):
            pool = [families()[part]]
        else:
            known = ", ".join([*FORMS, *(family.name for family in pool)])
            raise BadInput(f"task_id: {part!r:.60} is no form or family here; choose from {known}")
    # The three demo tasks of a difficulty show the three forms.
    form = forms[task_id.index % len(forms)] if task_id.split == "demo" else stream.choice(forms)
    return stream.choice(pool), form, stream


def course_problem(position: int) -> Problem:
    name, form = COURSE[position]
    return _PROBLEMS.get(position, partial(_drawn, families()[name], form, hashed_random("course", position)))


def _drawn(family: Family, form: Form, stream: Random) -> Problem:
    return generate(_instance(family, stream), form, stream)


def _instance(family: Family, stream: Random) -> Instance:
    return instantiate(family, stream.choice(family.settings()))


def generate(instance: Instance, form: Form, stream: Random, hidden: int = HIDDEN) -> Problem:
    seeds = [f"{_INPUT} {stream.getrandbits(63)}" for _ in range(max(_CANDIDATES, 2 * hidden))]
    lines = list(dict.fromkeys(_answers(_ask_reference(instance, seeds))))
    outcomes = _ask_reference(instance, [f"{_ANSWER} {line}" for line in lines])
    answers = dict(zip(lines, _answers(outcomes), strict=True))
    revealing = _revealing(instance, answers)
    if not revealing and form == "wrong":
        form = "write"
    examples = _examples(answers, revealing)
    others = [line for line in dict.fromkeys([*revealing[:_REVEALING], *lines]) if line not in examples]
    others = stream.sample(others[:hidden], len(others[:hidden]))
    cases = [
        GeneratedCase(f"{kind} {number}", kind == "example", line, _call(instance, line), answers[line])
        for kind, chosen in (("example", examples), ("hidden", others))
        for number, line in enumerate(chosen, 1)
    ]
    seconds = sum(outcome.seconds for outcome in outcomes) * len(cases) / len(outcomes)
    on_tests = Yardstick(max(seconds, LEAST_SECONDS_ON_TESTS))
    return Problem(
        description=_description(instance, form, cases[: len(examples)]),
        header=getattr(instance, form),
        checks=_checks(instance),
        cases=tuple(cases),
        deadline=DEADLINE,
        solution=instance.solution,
        yardstick=lambda: on_large_input(instance) if instance.timed else on_tests,
        # A newer Clippy may have a lint that the family didn't foresee.
        forgiven_lints=_reference(instance)[1],
        near_miss=instance.wrong if revealing else None,
    )


def _revealing(instance: Instance, answers: dict[str, str]) -> list[str]:
    """The inputs on which the family's known mistake shows. Every form's cases include some."""
    library, _ = _compiled(instance, instance.wrong, _checks(instance))
    outcomes = zip(answers, run_cases(library, list(answers), DEADLINE), strict=True)
    return [line for line, outcome in outcomes if outcome.answer != answers[line]]


def _examples(answers: dict[str, str], revealing: list[str]) -> list[str]:
    """Inputs of middling length with different answers. The first shows the mistake, if others do too."""
    by_length = sorted(answers, key=len)
    middling = by_length[len(by_length) // 3 :] + by_length[: len(by_length) // 3]
    first = [line for line in middling if line in revealing][: len(revealing) > 1]
    chosen: dict[str, str] = {}
    for line in [*first, *(line for line in middling if line not in revealing), *middling]:
        chosen.setdefault(answers[line], line)
    return list(chosen.values())[:EXAMPLES]


def _call(instance: Instance, line: str) -> str:
    return f"{instance.shown_name}{line if instance.arity > 1 else f'({line})'}"


def _description(instance: Instance, form: Form, examples: list[GeneratedCase]) -> str:
    parts = [instance.description]
    if instance.shown_name == "check":
        parts.append(f"The tests call it like this:\n\n```rust\n{instance.check}\n```")
    shown = "\n".join(f"{case.call} gives {case.constant}" for case in examples)
    return "\n\n".join([*parts, f"Examples:\n\n```text\n{shown}\n```", _ASK[form]])


def _answering(instance: Instance) -> str:
    arguments = ", ".join([f"::{HARNESS}::Argument::read(line)"] * instance.arity)
    return f"::{HARNESS}::finished(&check({arguments}))"


@lru_cache(maxsize=1024)
def _checks(instance: Instance, case: str | None = None) -> Checks:
    imports = f"use super::*; {shields.standard_names(parse(instance.check), parse(instance.solution))}"
    if "Debug" in f"{instance.check}{case}":
        imports += f"use ::{HARNESS}::real::fmt::Debug;"
    body = case or _answering(instance)
    return Checks(f"{imports}\n{instance.check}\nfn case(line: &mut ::{HARNESS}::Input) {{ {body} }}")


def _compiled(instance: Instance, code: str, checks: Checks) -> tuple[bytes, int]:
    """The library, and the number of its warnings."""
    compiled = compile_with(Submission(code), checks)
    if compiled.library is None:
        raise Fault(f"the family {instance.name} doesn't compile:\n{compiled.output}")
    return compiled.library, len(compiled.warnings)


def _reference(instance: Instance) -> tuple[bytes, int]:
    """The generators are compiled with the reference alone, never with a submission."""
    generated = "finished(&{}(&mut Gen::new(u64::read(line))))".format
    case = f"""use ::{HARNESS}::{{Argument, Gen, finished}};
        {instance.generators}
        match usize::read(line) {{
            {_INPUT} => {generated("input")},
            {_LARGE} => {generated("large") if instance.timed else "()"},
            _ => {_answering(instance)},
        }}"""
    return _compiled(instance, instance.solution, _checks(instance, case))


def _ask_reference(instance: Instance, lines: list[str]) -> list[Outcome]:
    library, _ = _reference(instance)
    outcomes = run_cases(library, lines, _OUR_DEADLINE)
    for line, outcome in zip(lines, outcomes, strict=True):
        if outcome.answer is None:
            raise Fault(f"the family {instance.name} fails on {line:.200}: {outcome.message}")
    return outcomes


def _answers(outcomes: list[Outcome]) -> list[str]:
    return [outcome.answer or "" for outcome in outcomes]


@lru_cache(maxsize=128)
def on_large_input(instance: Instance) -> Yardstick:
    (line,) = _answers(_ask_reference(instance, [f"{_LARGE} 0"]))
    outcomes = _ask_reference(instance, [f"{_ANSWER} {line}"] * 3)
    seconds = max(min(outcome.seconds for outcome in outcomes), LEAST_SECONDS_ON_LARGE)
    return Yardstick(seconds, GeneratedCase("large", False, line, "", _answers(outcomes)[0]))
