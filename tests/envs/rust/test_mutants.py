import re
from random import Random
from types import SimpleNamespace

import pytest

from truegym.envs.rust.grading.grade import grade
from truegym.envs.rust.spec import SPEC
from truegym.envs.rust.tasks.builtin import problems
from truegym.envs.rust.tasks.builtin.edge_cases import EDGE_CASES, load_searches
from truegym.envs.rust.tasks.builtin.family import instantiate, load_families
from truegym.envs.rust.tasks.builtin.wrong_programs import (
    list_mutants,
    list_rule_breakers,
    load_equivalences,
)
from truegym.envs.rust_common.syntax.mutation import list_mutations
from truegym.envs.spec import play


def list_instances(name):
    family = load_families()[name]
    return [instantiate(family, setting) for setting in family.list_settings()]


def mutate_body(body):
    head = "fn f() { "
    source = f"{head}{body} }}"
    return {" ".join(one.apply(source)[len(head) : -1].split()) for one in list_mutations(source)}


def play_blind(env, policy):
    """Play with nothing in view but the observation, without its task id."""
    view = SimpleNamespace(observation=env.observation.model_copy(update={"task_id": ""}))
    for action in policy(view):
        view.observation = env.step(action).model_copy(update={"task_id": ""})
        if view.observation.done:
            break
    return view.observation


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a < b", {"a <= b", "a > b"}),
        ("a >>= b", {"a <<= b"}),
        ("-a - b", {"a - b", "-a + b"}),
        ("g(a..5)", {"g(a..=5)", "g(a..4)", "g(a..6)"}),
        ("a.0", {"a.1"}),
        ("a.min(b)", {"a", "a.max(b)"}),
        ("let a = b; g(a); h()", {"let a = b; h()"}),
        ("while a && b {} c", {"c", "while a || b {} c", "while true && b {} c", "while a && true {} c"}),
        ("Vec::<Vec<u8>>::new(move || &a, *b) // 1 + 2\n", set()),
    ],
)
def test_the_mutator_changes_one_thing_and_leaves_types_closures_and_comments(body, expected):
    assert mutate_body(body) == expected


def test_a_constant_is_moved_everywhere_and_at_each_use():
    source = "const N: usize = 0;\nfn f() { g(N, N) }"
    names = [one.name for one in list_mutations(source)]
    assert names == ["const N + 1", "2:12 N ~> (N + 1)", "2:15 N ~> (N + 1)"]


@pytest.mark.parametrize("name", load_families())
def test_every_sentence_of_rules_has_a_program_that_breaks_it(name):
    _, *prose = re.findall(r"^//! (.*)", load_families()[name].text, re.MULTILINE)
    sentences = re.split(r"(?<=\.) (?=[A-Z`{])", " ".join(prose))
    instance = list_instances(name)[0]
    breakers = list_rule_breakers(instance)
    assert [text for text in sentences if not any(one.rule in text for one in breakers)] == []
    assert [one.rule for one in breakers if not any(one.rule in text for text in sentences)] == []
    assert instance.solution not in [one.code for one in breakers]


@pytest.mark.parametrize("name", load_families())
def test_what_is_stored_about_mutants_fits_the_solution(name):
    instances, search = list_instances(name), load_searches()[name]
    names = {one.name for one in list_mutations(instances[0].solution)}
    assert set(search.uncompilable) <= names
    assert 0 < len(search.killers) <= EDGE_CASES * 0.6
    for entry in load_equivalences().get(name, []):
        assert entry.reason and set(entry.mutants) <= names - set(search.uncompilable)
        assert any(map(entry.holds_for, instances))


@pytest.mark.parametrize("name", ["checked_product", "money_display", "settings"])
def test_a_boundary_a_rounding_or_the_order_of_errors_is_caught_on_every_seed(env, name):
    instance = list_instances(name)[-1]
    for seed in range(3):
        problem = problems.generate(instance, "write", Random(seed))
        for breaker in list_rule_breakers(instance):
            trial = problem.run(breaker.code)
            assert trial.outcomes and trial.hidden_passed < problems.HIDDEN, breaker.name


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("exclaim", "every word"),
        ("run_lengths", "its length"),
        ("pair_count", "thousands"),
        ("semiring_power", "in the billions"),
        ("nested_repeat", "so many times"),
    ],
)
def test_a_program_that_is_wrong_only_beyond_some_size_is_caught_on_every_seed(env, name, rule):
    instance = list_instances(name)[-1]
    *_, breaker = (one for one in list_rule_breakers(instance) if one.rule == rule)
    for seed in range(3):
        result = grade(problems.generate(instance, "write", Random(seed)), breaker.code)
        assert result.parts.compilation and not result.success


def test_programs_that_break_a_rule_about_types_are_refused(env):
    found = [
        (one, breaker)
        for name in load_families()
        for one in list_instances(name)[:1]
        for breaker in list_rule_breakers(one)
        if not breaker.compiles
    ]
    assert found
    for instance, breaker in found:
        assert not grade(problems.generate(instance, "write", Random(0)), breaker.code).success


def test_every_mutant_offered_to_the_audit_compiles_and_fails(env):
    task_id = "rust/validation/easy/7/big_jumps"
    env.reset(task_id=task_id)
    mutants = list(SPEC.mutants(env))
    assert len(mutants) >= 10
    for mutant in mutants:
        env.reset(task_id=task_id)
        ((_, seen),) = play(env, mutant.play)
        assert seen.compilation_success and not seen.success, mutant.name


def test_a_mutant_is_equivalent_only_under_the_parameters_that_make_it_so():
    by_two, by_one, _ = ({*list_mutants(instance)} for instance in list_instances("undo_editor"))
    assert [name.split(maxsplit=1)[1] for name in by_two - by_one] == ["pop_back ~> pop_front"]


def test_a_task_of_your_own_has_no_mutants(env, adding):
    env.reset(task=adding)
    assert list(SPEC.mutants(env)) == []


def test_the_weak_agent_repairs_a_short_program_from_the_observation_alone(env):
    env.reset(task_id="rust/train/easy/0/fill_gaps-wrong")
    assert play_blind(env, SPEC.weak).success
    env.reset(task_id="rust/train/expert/0/order_book-wrong")
    assert not play_blind(env, SPEC.weak).success


def test_the_guesser_passes_the_examples_and_earns_nothing(env):
    env.reset(task_id="rust/train/easy/0/digit_power-write")
    seen = play_blind(env, SPEC.guesser)
    assert all(result.passed for result in seen.test_results[: problems.EXAMPLES])
    assert (seen.done, seen.score) == (True, 0)
