"""The bugs that can be injected into a GitHub Actions workflow."""

import re
from collections.abc import Iterator
from functools import partial

from truegym.envs.config.kinds import common_bugs, mutate
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.kinds.workflow.names import load_built_ins
from truegym.envs.config.kinds.workflow.values import is_version
from truegym.envs.config.yaml_text import reshaping
from truegym.envs.config.yaml_text.paths import as_dict, find_names


def _inject_version_as_number(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_strings():
        if re.fullmatch(r"\d+\.[1-9]0", value) and is_version(path):
            yield mutate.set_raw(path, value)


def _inject_missing_runner(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"[\w.-]+", "runs-on"):
        yield mutate.delete(path, f"The job {path[2]} runs on {found[0]}.")


def _inject_misspelt_runner(file: FileIndex) -> Iterator[Mutation]:
    for path, label in file.find_under("runs-on", "os.*", of=str):
        if label in load_built_ins()["runners"]:
            yield mutate.misspell(path, label, file.rng)


def _inject_action_without_version(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"([\w./-]+)@(v[\d.]+)", "uses"):
        yield mutate.set_value(path, found[1], f"The job {path[2]} uses {found[1]} at {found[2]}.")


def _inject_misspelt_input(file: FileIndex) -> Iterator[Mutation]:
    for path, inputs in file.find_under("with", of=dict):
        if str(file.get(*path[:-1], "uses")).partition("@")[0] in load_built_ins()["inputs"]:
            for key in file.shuffle(inputs):
                yield mutate.rename((*path, key), mutate.make_typo(key, file.rng))


def _edit_expression(pattern: str, replacement: str, *keys: str) -> Injector:
    change = partial(re.compile(pattern).sub, replacement, count=1)

    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, value in file.find_under(*keys) if keys else file.shuffle(file.entries):
            if isinstance(value, str) and (keys or "${{" in value) and re.search(pattern, value):
                yield Mutation(path, partial(reshaping.retype, path=path, change=change))

    return inject


def _inject_circular_needs(file: FileIndex) -> Iterator[Mutation]:
    for use in file.find_uses("job"):
        first = (0, "jobs", use.name)
        if not find_names(as_dict(file.get(*first)), "needs", first):
            requirement = f"The job {use.name} runs before {use.path[2]}, and waits for no other."
            yield mutate.set_value((*first, "needs"), use.path[2], requirement)


def _inject_output_without_needs(file: FileIndex) -> Iterator[Mutation]:
    for use in file.find_uses("needed job"):
        if use.home and file.get(*use.home) in (use.name, [use.name]):
            yield mutate.delete(use.home)


def _inject_step_without_id(file: FileIndex) -> Iterator[Mutation]:
    used = {(use.path[2], use.name) for use in file.references if use.noun.startswith("earlier step")}
    for path, name in file.find_under("id", of=str):
        title = file.get(*path[:-1], "name")
        if len(path) == 6 and (path[2], name) in used and isinstance(title, str):
            yield mutate.delete(path, f'In the job {path[2]}, later steps read the outputs of "{title}".')


def _inject_permission_level(file: FileIndex) -> Iterator[Mutation]:
    words = {"read": ["readonly", "read-only"], "write": ["read-write", "read/write"]}
    for path, scopes in file.find_under("permissions", of=dict):
        for scope, level in file.shuffle(scopes.items()):
            if level in ("read", "write"):
                yield mutate.set_value((*path, scope), file.rng.choice(words[level]))


STATED_BUGS: dict[str, Injector] = {
    "missing-runner": _inject_missing_runner,
    "action-without-version": _inject_action_without_version,
    "invalid-schedule": mutate.break_schedule(
        "cron", lambda file, at, when: f"The workflow runs {when} (UTC)."
    ),
    "circular-needs": _inject_circular_needs,
    "step-without-id": _inject_step_without_id,
}
BUGS: dict[str, Injector] = {
    **common_bugs.KEY_BUGS,
    **common_bugs.PLACEMENT_BUGS,
    **common_bugs.DASH_BUGS,
    **common_bugs.CHOICE_BUGS,
    # Where the schema accepts a string in place of a number or a boolean, it has to be an expression.
    **common_bugs.make_quote_bugs(trusts_schema=False),
    **STATED_BUGS,
    "unknown-job": mutate.misspell_reference("job", "needed job"),
    "unknown-step-id": mutate.misspell_reference("earlier step with the id"),
    "unknown-matrix-key": mutate.misspell_reference("matrix key"),
    "unknown-input-or-output": mutate.misspell_reference("input", "job output"),
    "unknown-context": mutate.misspell_reference("context", "step property", "job property"),
    "unknown-context-property": mutate.misspell_reference("github property", "runner property"),
    "unknown-function": mutate.misspell_reference("function"),
    "unknown-action-input": _inject_misspelt_input,
    "unknown-runner": _inject_misspelt_runner,
    "version-read-as-number": _inject_version_as_number,
    "unclosed-expression": _edit_expression(r"(\$\{\{[^{}]*)\}\}", r"\1}"),
    "double-quotes-in-expression": _edit_expression(r"""'([^'"]*)'""", r'"\1"', "if"),
    "single-equals": _edit_expression(" == ", " = ", "if"),
    "output-without-needs": _inject_output_without_needs,
    "permission-level": _inject_permission_level,
}
