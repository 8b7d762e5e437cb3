"""Find the tests that an `implement` task must show, because they may ask what no mutant reveals."""

from collections.abc import Sequence

from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.source.items import read_impl, read_outline
from truegym.envs.crates.source.test_code import index_tests
from truegym.envs.crates.tasks.survey import Function, Survey, Tests
from truegym.envs.rust_common.syntax.tokens import list_words


def find_telling_tests(crate: Crate, survey: Survey, functions: Sequence[Function]) -> Tests:
    """Those that are named after one of the functions, and those that call a private one directly.

    Such tests tend to check how the original works, such as the order of a list that no caller sees.
    """
    found = set()
    for function in functions:
        name, is_private = function.title.rpartition("::")[2], _is_private(crate, function)
        for test in function.covering:
            definitions = index_tests(crate).get(leaf := survey.tests[test], ())
            calls_it = any(name in list_words(one.item.tokens) for one in definitions)
            if leaf.removeprefix("test_") == name or (is_private and calls_it):
                found.add(test)
    return frozenset(found)


def _is_private(crate: Crate, function: Function) -> bool:
    functions = read_outline(crate.files[function.path]).list_functions()
    placed = next(one for one in functions if one.item.end == function.body[1])
    # A trait's methods have no `pub` of their own.
    is_in_trait = placed.owner and (placed.owner.kind == "trait" or read_impl(placed.owner)[0])
    return not (placed.item.is_public or is_in_trait)
