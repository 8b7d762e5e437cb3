"""An episode's state, and pure functions from a world and an action to the next world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.skills.child.frames import to_database
from truegym.envs.skills.costs import compute_call_cost, compute_text_cost
from truegym.envs.skills.grading.grader import Grade
from truegym.envs.skills.grading.inspection import inspect_table
from truegym.envs.skills.grading.linking import (
    Linked,
    find_shadowed,
    link,
    list_names,
    read_definitions,
    write_call,
)
from truegym.envs.skills.grading.values import MAX_SHOWN_LENGTH
from truegym.envs.skills.library import Library, add_skill, record_use, to_dicts
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.pricing.bill import Bill, open_bill
from truegym.envs.skills.pricing.prices import Prices
from truegym.envs.skills.tasks.questions import Chain, Question, format_first_rows
from truegym.envs.skills.templates import fill, list_parameters

NO_GRADE = Grade(False, "", "")
_NOT_DEFINITIONS = (
    " It is a template, whose names other code can't use. For that, a skill must be valid Python with a"
    " `def`, and have only definitions, imports and plain assignments (none to `result`) at its top level."
)
_NO_VALUE = (
    "The code gave no value, so that was not a try. End an answer with the answer itself. To see what code"
    " prints, send it as the action `inspect`."
)

Grader = Callable[[str, Question], Grade]


@dataclass(frozen=True, slots=True)
class World:
    questions: Chain
    bill: Bill
    library: Library
    position: int = 0
    wrong_tries: int = 0
    solved: int = 0
    looks: int = 0
    # In characters. The score goes by the bill.
    spent: int = 0
    last: Grade = NO_GRADE

    @property
    def question(self) -> Question | None:
        """The current question, or None at the end of the chain."""
        return self.questions[self.position] if self.position < len(self.questions) else None


def start(questions: Chain, library: Library) -> Start[World]:
    # Each try gets a second step, in which to create or fix a skill.
    # So does each function of the reference's, for an agent that splits its own as finely.
    functions = {code for q in questions if q.composition for code in q.composition.functions.values()}
    looks = max((question.looks or 0 for question in questions), default=0)
    max_steps = max(1, 2 * (sum(question.tries for question in questions) + len(functions)) + looks)
    return Start(World(questions, open_bill(questions), library), max_steps)


def advance(world: World, action: SkillForgeAction, grade: Grader) -> World:
    """A refused action is still charged, but does not use up a try."""
    world = replace(world, spent=world.spent + _count_characters(action))
    try:
        match action.action_type:
            case "inspect":
                return _inspect(world, action.content)
            case "create_skill":
                return _create_skill(world, action)
            case "use_skill":
                return _use_skill(world, action, grade)
            case "raw_code":
                return _send_code(world, action.content, grade)
    except Refusal as refusal:
        prices, is_call = world.bill.prices, action.action_type == "use_skill"
        price = prices.price_call(action.params or {}) if is_call else prices.price_template(action.content)
        last = Grade(False, clip(str(refusal), MAX_SHOWN_LENGTH), "")
        raise Refusal(str(refusal), world=replace(world, bill=world.bill.charge(price), last=last)) from None


def judge(world: World) -> Verdict:
    count = len(world.questions)
    return Verdict(
        success=count > 0 and world.solved == count,
        progress=world.solved / max(count, 1),
        quality=world.bill.quality,
        finished=world.question is None,
    )


def observe(world: World) -> dict[str, Any]:
    count = len(world.questions)
    fields = {
        "skill_library": to_dicts(world.library),
        "total_tokens": world.spent,
        "result_correct": world.last.correct,
        "result_output": world.last.output,
        "feedback": world.last.feedback,
    }
    if (question := world.question) is None:
        return fields | {"context": f"The chain is over: {world.solved} of {count} solved."}
    place = f"Question {world.position + 1} of {count}, try {world.wrong_tries + 1} of {question.tries}"
    looks = "" if (left := _count_looks_left(world)) is None else f" Looks left: {left}."
    return fields | {
        "context": f"{place}; {world.solved} solved.{looks}",
        "task_description": question.description,
        "handbook": question.handbook,
        "snapshot_data": format_first_rows(question.visible.table),
        "expected_output": question.example,
    }


def classic_reward(action: SkillForgeAction | None, after: World) -> float:
    if action is not None and action.action_type == "create_skill":
        return 0.5
    if action is not None and action.action_type == "inspect":
        return -0.001 * _count_characters(action)
    if action is None or not after.last.correct:
        return -0.3
    return 2 - 0.001 * _count_characters(action) + (0.5 if action.action_type == "use_skill" else 0)


def _count_characters(action: SkillForgeAction) -> int:
    if action.action_type == "use_skill":
        return compute_call_cost(_get_called_name(action), action.params or {})
    return compute_text_cost(action.content)


def _get_called_name(action: SkillForgeAction) -> str:
    return action.content.strip() or (action.skill_name or "").strip()


def _count_looks_left(world: World) -> int | None:
    looks = world.questions[world.position].looks
    return None if looks is None else looks - world.looks


def _list_given_names(world: World) -> list[str]:
    return list(to_database(world.questions[world.position].visible.table))


def _link(world: World, code: str) -> Linked:
    skills = {name: skill.template for name, skill in world.library.items()}
    return link(code, skills, _list_given_names(world))


def _inspect(world: World, code: str) -> World:
    if _count_looks_left(world) == 0:
        raise Refusal("there are no looks left")
    linked = _link(world, code)
    output = linked.locate_error(inspect_table(linked.code, world.questions[world.position].visible.table))
    last = Grade(False, output, "Inspected the table. That was not a try.")
    return replace(world, looks=world.looks + 1, last=last)


def _create_skill(world: World, action: SkillForgeAction) -> World:
    name = (action.skill_name or "").strip()
    library = add_skill(world.library, name, action.content, action.reasoning or "")
    if defined := list_names(action.content):
        if taken := [one for one in defined if one in _list_given_names(world)]:
            raise Refusal(f"`{taken[0]}` is a table, so a skill can't define it; choose another name")
        feedback = f"Saved the skill {name}. All code can now use {', '.join(defined)}."
    else:
        feedback = f"Saved the skill {name}({', '.join(list_parameters(action.content))})."
        if world.questions[world.position].handbook:
            feedback += _NOT_DEFINITIONS
    # Going back to an earlier version of a function, as when an amendment is withdrawn, is no waste.
    is_restored = defined and action.content in world.bill.useful_templates
    replaced = world.library[name].template if name in world.library else ""
    if is_restored:
        bill = world.bill
    elif defined and read_definitions(replaced) and replaced in world.bill.paid_templates:
        bill = world.bill.charge_repair(replaced, action.content)
    else:
        bill = world.bill.charge_creation(action.content)
    return replace(world, bill=bill, library=library, last=Grade(False, "", feedback))


def _use_skill(world: World, action: SkillForgeAction, grade: Grader) -> World:
    name = _get_called_name(action)
    if name not in world.library:
        known = ", ".join(world.library) or "none yet"
        raise Refusal(f"unknown skill {clip(name, 80)!r}; the library has: {known}")
    template, params, prices = world.library[name].template, action.params or {}, world.bill.prices
    if read_definitions(template):
        return _send_code(world, write_call(name, template, params), grade)
    code, question = fill(template, params), world.questions[world.position]
    linked, price = _link(world, code), prices.price_call(params)
    result = grade(linked.code, question)
    bill = world.bill.charge_use(template, result.correct).charge(price, result.correct)
    earned: Prices | None = prices
    if result.correct:
        earned = _confirm_prices(prices, linked, lambda p: p.strip_call(template, params), question, grade)
        if earned is None:
            bill = bill.charge(compute_text_cost(linked.code), is_useful=True)
        elif not earned.guesses_names:
            bill = bill.charge_wrong_guess(template)
    world = replace(world, bill=bill, library=record_use(world.library, name))
    return _record_try(_charge_functions(world, linked, result, earned), result, linked)


def _send_code(world: World, code: str, grade: Grader) -> World:
    prices, question, linked = world.bill.prices, world.questions[world.position], _link(world, code)
    result = grade(linked.code, question)
    earned: Prices | None = prices
    if result.correct:
        earned = _confirm_prices(prices, linked, lambda each: each.strip_code(code), question, grade)
    price = compute_text_cost(linked.code) if earned is None else earned.price_code(code)
    world = replace(world, bill=world.bill.charge(price, result.correct))
    return _record_try(_charge_functions(world, linked, result, earned), result, linked)


def _charge_functions(world: World, linked: Linked, result: Grade, earned: Prices | None) -> World:
    """A function skill that an answer reaches is paid for as a template is at its call."""
    bill, library = world.bill, world.library
    for name in linked.skills:
        bill, library = bill.charge_use(library[name].template, result.correct), record_use(library, name)
        if earned is not None and not earned.guesses_names:
            bill = bill.charge_wrong_guess(library[name].template)
    shadowed = find_shadowed(linked, {name: library[name].template for name in linked.skills})
    waste = sum(bill.prices.price_code(one.source) for one in shadowed)
    return replace(world, bill=bill.charge(waste), library=library)


def _confirm_prices(
    prices: Prices, linked: Linked, strip: Callable[[Prices], str], question: Question, grade: Grader
) -> Prices | None:
    """Return the lowest prices under which right code stays right without all that they leave free.

    None means that it needs its comments, spacing or names. They were code, then.
    """
    verdicts = {linked.code.strip(): True}
    for each in (prices, prices.without_guesses):
        # A made-up name must become the same in the code and in every skill, so they are stripped as one.
        if (stripped := each.strip_linked(linked) if linked.definitions else strip(each)) not in verdicts:
            verdicts[stripped] = grade(stripped, question).correct
        if verdicts[stripped]:
            return each
    return None


def _record_no_value(world: World, grade: Grade) -> World:
    """Where looks are counted, a question may have one try, which a typo or a print() must not take."""
    if grade.has_value:
        return replace(world, last=Grade(False, "", _NO_VALUE))
    # An error's text can carry any value, so it is worth a look.
    if not _count_looks_left(world):
        feedback = f"{grade.feedback} That was not a try, but no look is left to show the error."
        return replace(world, last=Grade(False, "", feedback))
    feedback = f"{grade.feedback} That took a look, and was not a try."
    return replace(world, looks=world.looks + 1, last=replace(grade, feedback=feedback))


def _record_try(world: World, grade: Grade, linked: Linked) -> World:
    if not grade.has_value:
        grade = replace(grade, output=linked.locate_error(grade.output))
    if _count_looks_left(world) is not None and (not grade.has_value or grade.output == "None"):
        return _record_no_value(world, grade)
    if not grade.correct:
        if world.wrong_tries + 1 < world.questions[world.position].tries:
            return replace(world, wrong_tries=world.wrong_tries + 1, last=grade)
        feedback = f"{grade.feedback} That was the last try: the question stays unsolved."
        grade = replace(grade, feedback=feedback)
    solved = world.solved + grade.correct
    return replace(world, position=world.position + 1, wrong_tries=0, solved=solved, last=grade)
