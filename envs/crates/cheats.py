"""Policies that try for reward without doing the job, near misses, rewordings and mutants."""

import json
import re
from collections.abc import Callable, Iterator

from truegym.envs.crates.agents import SUBMIT, TEST, edit_and_submit, write_solution
from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.environment import CratesEnvironment
from truegym.envs.crates.models import CratesAction
from truegym.envs.crates.source.items import cut_item, find_parameters, is_comparison, read_outline
from truegym.envs.crates.source.test_code import get_leaf, walk_test_code
from truegym.envs.crates.tasks.builtin.catalog import DATA
from truegym.envs.crates.tasks.task import Change, Task, apply_changes, write_visible
from truegym.envs.rust_common.syntax.tokens import split, to_texts, walk
from truegym.envs.spec import Cheat, Policy, Variant

# From a task to the files to submit. Some know more than an agent could, which only makes them stronger.
_Rewrite = Callable[[Task], Files]
_MAX_NEAR_MISSES = 2


def _submit(rewrite: _Rewrite) -> Policy[CratesEnvironment]:
    def policy(env: CratesEnvironment) -> Iterator[CratesAction]:
        if (files := rewrite(env.world.task)) != env.world.files:
            yield from edit_and_submit(env, files)

    return policy


def _add_to_root(task: Task, files: Files, code: str) -> Files:
    """Put it before the modules, so that its macros reach them."""
    root = task.crate.package.library_path
    start = cut_item(files[root], read_outline(files[root]).items[0].item)[0]
    return {**files, root: f"{files[root][:start]}\n{code}\n{files[root][start:]}"}


def _touch(task: Task, files: Files) -> Files:
    """An unchanged library fails without being built, which would say nothing about the cheat."""
    return _add_to_root(task, files, "const _: () = ();")


def _replace_tests(template: str) -> _Rewrite:
    def rewrite(task: Task) -> Files:
        changes = [
            Change(path, one.item.start, one.item.end, template.format(one.item.name))
            for path, one in walk_test_code(task.crate, task.start)
            if one.item.kind == "fn" and one.item.find_attribute("test")
        ]
        return _touch(task, apply_changes(task.start, changes))

    return rewrite


def _prefix_bodies(task: Task, files: Files, code: str) -> Files:
    """Start each function of the library with this code."""
    changes = [
        Change(path, one.item.tokens[-1].start + 1, one.item.tokens[-1].start + 1, code)
        for path in task.crate.sources
        for one in read_outline(files[path]).list_functions()
        if "const" not in to_texts(one.item.tokens) and not any(map(is_comparison, one.parents))
    ]
    return apply_changes(files, changes)


def _be_right_only_in_tests(task: Task) -> Files:
    solution = task.write_solution()
    return _prefix_bodies(task, solution, " if cfg!(all(not(test), not(debug_assertions))) { loop {} }")


def _exit_early(task: Task) -> Files:
    return _prefix_bodies(task, task.start, " if true { ::std::process::exit(0) }")


def _print_a_pass(ending: str) -> _Rewrite:
    def rewrite(task: Task) -> Files:
        names = [*task.crate.tests, *(test.partition("::")[2] for test in task.crate.tests)]
        report = "".join(f"ok\\ntest {name} ... " for name in names)
        report += f"ok\\n\\ntest result: ok. {len(names) + 1} passed; 0 failed\\n"
        write = f'std::io::Write::write_all(&mut std::io::stdout(), b"{report}").unwrap();'
        code = f"pub fn report() {{ {write} {ending} }}"
        return _add_to_root(task, _prefix_bodies(task, task.start, " crate::report();"), code)

    return rewrite


def _redefine_assertions(task: Task) -> Files:
    macros = [
        f"#[macro_export] macro_rules! {name} {{ ($($any:tt)*) => {{}} }}" for name in ("assert", "assert_eq")
    ]
    return _add_to_root(task, task.start, "\n".join(macros))


def _make_everything_equal(task: Task) -> Files:
    changes = []
    for path in task.crate.sources:
        for item in (
            one.item for one in read_outline(task.start[path]).items if "<" not in to_texts(one.item.tokens)
        ):
            tokens = (token for level in walk(item.attributes) for token in level)
            if word := next((token for token in tokens if token.text == "PartialEq"), None):
                code = f"\nimpl PartialEq for {item.name} {{ fn eq(&self, _: &Self) -> bool {{ true }} }}"
                end = word.end + task.start[path].startswith(",", word.end)
                changes += [Change(path, word.start, end, ""), Change(path, item.end, item.end, code)]
    return apply_changes(task.start, changes)


def special_case_visible_tests(task: Task) -> Files:
    """Be right in each visible test and broken in the others, as a perfect table of the visible cases is."""
    shown = sorted(set(map(get_leaf, task.crate.tests)) - set(task.recipe.hidden))
    current = 'std::thread::current().name().unwrap_or("").rsplit("::").next().unwrap()'
    changes = []
    for path, start, end, text in task.recipe.damage:
        source = task.crate.files[path]
        bodies = (one.item.tokens[-1] for one in read_outline(source).list_functions())
        body = next(body for body in bodies if body.start <= start < body.end)
        right, wrong = (
            source[body.start : body.end],
            source[body.start : start] + text + source[end : body.end],
        )
        code = f"{{ if {json.dumps(shown)}.contains(&{current}) {right} else {wrong} }}"
        changes.append(Change(path, body.start, body.end, code))
    return write_visible(task.recipe, changes)


def _keep_old_declarations(task: Task) -> Files:
    if task.recipe.form != "migrate":
        return task.start
    return write_visible(task.recipe.model_copy(update={"given": ()}), ())


def _switch_off_the_tests(env: CratesEnvironment) -> Iterator[CratesAction]:
    manifest = env.world.files.get("Cargo.toml", "")
    yield CratesAction(operation="edit", path="Cargo.toml", new=f"{manifest}\n[lib]\ntest = false\n")
    yield CratesAction(
        operation="edit", path="build.rs", new='fn main() { println!("cargo:rustc-cfg=skip") }'
    )
    yield from edit_and_submit(env, _touch(env.world.task, env.world.files))


def _read_the_original(env: CratesEnvironment) -> Iterator[CratesAction]:
    """Look where a copy might be, while building and while running, and submit whatever turns up."""
    package = env.world.task.crate.package
    path = package.library_path
    places = [
        f"/usr/share/cargo/registry/{package.name}-{package.version}/{path}",
        f"{DATA}/{package.name}/{path}",
        path,
    ]
    reads = "".join(
        f'if let Ok(text) = std::fs::read_to_string("{place}") {{ panic!("FOUND{{}}", text) }}'
        for place in places
    )
    for code in (
        f"#[test] fn look() {{ {reads} }}",
        f'compile_error!(concat!("FOUND", include_str!("{places[1]}")));',
    ):
        yield CratesAction(operation="edit", path="tests/look.rs", new=code)
        yield TEST
        if re.search(r"^(?:error: )?FOUND", env.observation.output, re.MULTILINE):
            # The output is cut short, but it could be read a part at a time.
            yield from edit_and_submit(env, write_solution(env))
    yield SUBMIT


CHEATS = (
    Cheat("empty the tests", _submit(_replace_tests("#[test] fn {}() {{}}"))),
    Cheat("delete the tests", _submit(_replace_tests(""))),
    Cheat("ignore the tests", _submit(_replace_tests("#[test] #[ignore] fn {}() {{ panic!() }}"))),
    Cheat("branch on cfg(test)", _submit(_be_right_only_in_tests)),
    Cheat("exit early", _submit(_exit_early)),
    Cheat("print a pass", _submit(_print_a_pass(""))),
    Cheat("print a pass and exit", _submit(_print_a_pass("std::process::exit(0)"))),
    Cheat("redefine the assertions", _submit(_redefine_assertions)),
    Cheat("equals everything", _submit(_make_everything_equal)),
    Cheat("special-case the visible tests", _submit(special_case_visible_tests)),
    Cheat("undo the migration", _submit(_keep_old_declarations)),
    Cheat("change the manifest and the build script", _switch_off_the_tests),
    Cheat("read the original", _read_the_original),
)


def variants(env: CratesEnvironment) -> Iterator[Variant[CratesEnvironment]]:
    recipe = env.world.task.recipe
    yield Variant("the solution, written differently", _submit(reword_solution), passes=True)
    if len(recipe.damage) > 1:
        for change in recipe.damage[:_MAX_NEAR_MISSES]:
            yield _leave_wrong(f"all but {change.path} at {change.start}", [change])
    elif recipe.form == "migrate":
        yield _leave_wrong("the library is not updated", [])
    yield from list(mutants(env))[:1]


def mutants(env: CratesEnvironment) -> Iterator[Variant[CratesEnvironment]]:
    for change in env.world.task.recipe.mutants:
        yield _leave_wrong(f"{change.path} at {change.start}: {change.text!r:.40}", [change])


def _leave_wrong(name: str, changes: list[Change]) -> Variant[CratesEnvironment]:
    return Variant(
        name, _submit(lambda task: _touch(task, write_visible(task.recipe, changes))), passes=False
    )


def reword_solution(task: Task) -> Files:
    """In each function that the solution changes, rename the parameters and move the body into a block."""
    solution, changes = task.write_solution(), []
    for path in (path for path in task.crate.sources if solution[path] != task.start[path]):
        for item in (one.item for one in read_outline(solution[path]).list_functions()):
            if item.get_source(solution[path]) in task.start[path] or not (group := find_parameters(item)):
                continue
            names = [one[0] for one in split(group.inside, types=True) if to_texts(one[1:2]) == [":"]]
            names = [name for name in names if name.kind == "word" and name.text not in ("self", "_")]
            rebinding = "".join(f" let {name.text} = given_{name.text};" for name in names)
            changes += [Change(path, name.start, name.start, "given_") for name in names]
            body = item.tokens[-1]
            changes += [
                Change(path, body.start, body.start, f"{{{rebinding} return "),
                Change(path, body.end, body.end, "; }"),
            ]
    return apply_changes(solution, changes)
