"""Mistakes in GitHub Actions workflows."""

import re
from collections.abc import Iterator
from functools import partial

from truegym.envs.config import datafiles
from truegym.envs.config.faults.slips import (
    Family,
    Slip,
    Survey,
    broken_schedule,
    changed,
    misspelt,
    misspelt_reference,
    misspelt_word,
    removed,
    renamed,
    retyped,
    schedule_in_words,
    written,
)
from truegym.envs.config.rules.findings import mapping, names
from truegym.envs.config.rules.workflow import is_version


def _version_as_number(file: Survey) -> Iterator[Slip]:
    for path, value in file.shuffled(file.entries):
        if isinstance(value, str) and re.fullmatch(r"\d+\.[1-9]0", value) and is_version(path):
            yield written(path, value)


def _missing_runner(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"[\w.-]+", "runs-on"):
        yield removed(path, f"The job {path[2]} runs on {found[0]}.")


def _misspelt_runner(file: Survey) -> Iterator[Slip]:
    for path, label in file.under("runs-on", "os.*", of=str):
        if label in datafiles.load("workflow_names.yaml")["runners"]:
            yield misspelt_word(path, label, file.rng)


def _action_without_version(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"([\w./-]+)@(v[\d.]+)", "uses"):
        yield changed(path, found[1], f"The job {path[2]} uses {found[1]} at {found[2]}.")


def _misspelt_input(file: Survey) -> Iterator[Slip]:
    for path, inputs in file.under("with", of=dict):
        if (
            str(file.at((*path[:-1], "uses"))).partition("@")[0]
            in datafiles.load("workflow_names.yaml")["inputs"]
        ):
            for key in file.shuffled(inputs):
                yield renamed((*path, key), misspelt(key, file.rng))


def _schedule(file: Survey) -> Iterator[Slip]:
    for path, cron in file.under("cron", of=str):
        if words := schedule_in_words(cron):
            yield changed(path, broken_schedule(cron, file.rng), f"The workflow runs {words} (UTC).")


def _in_an_expression(pattern: str, replacement: str, *keys: str) -> Family:
    change = partial(re.compile(pattern).sub, replacement, count=1)

    def family(file: Survey) -> Iterator[Slip]:
        for path, value in file.under(*keys) if keys else file.shuffled(file.entries):
            if isinstance(value, str) and (keys or "${{" in value) and re.search(pattern, value):
                yield Slip(path, partial(retyped, path=path, change=change))

    return family


def _circular_needs(file: Survey) -> Iterator[Slip]:
    for use in file.shuffled(use for use in file.references if use.noun == "job"):
        first = (0, "jobs", use.name)
        if not names(mapping(file.at(first)), "needs", first):
            requirement = f"The job {use.name} runs before {use.path[2]}, and waits for no other."
            yield changed((*first, "needs"), use.path[2], requirement)


def _output_without_needs(file: Survey) -> Iterator[Slip]:
    for use in file.shuffled(use for use in file.references if use.noun == "needed job"):
        if use.home and file.at(use.home) in (use.name, [use.name]):
            yield removed(use.home)


def _step_without_id(file: Survey) -> Iterator[Slip]:
    used = {(use.path[2], use.name) for use in file.references if use.noun.startswith("earlier step")}
    for path, name in file.under("id", of=str):
        title = file.at((*path[:-1], "name"))
        if len(path) == 6 and (path[2], name) in used and isinstance(title, str):
            yield removed(path, f'In the job {path[2]}, later steps read the outputs of "{title}".')


def _permission_level(file: Survey) -> Iterator[Slip]:
    words = {"read": ["readonly", "read-only"], "write": ["read-write", "read/write"]}
    for path, scopes in file.under("permissions", of=dict):
        for scope, level in file.shuffled(scopes.items()):
            if level in ("read", "write"):
                yield changed((*path, scope), file.rng.choice(words[level]))


# These erase what the author meant, so the task states it.
STATED: dict[str, Family] = {
    "missing-runner": _missing_runner,
    "action-without-version": _action_without_version,
    "invalid-schedule": _schedule,
    "circular-needs": _circular_needs,
    "step-without-id": _step_without_id,
}
FAMILIES: dict[str, Family] = {
    **STATED,
    "unknown-job": misspelt_reference("job", "needed job"),
    "unknown-step-id": misspelt_reference("earlier step with the id"),
    "unknown-matrix-key": misspelt_reference("matrix key"),
    "unknown-input-or-output": misspelt_reference("input", "job output"),
    "unknown-context": misspelt_reference("context", "step property", "job property"),
    "unknown-context-property": misspelt_reference("github property", "runner property"),
    "unknown-function": misspelt_reference("function"),
    "unknown-action-input": _misspelt_input,
    "unknown-runner": _misspelt_runner,
    "version-read-as-number": _version_as_number,
    "unclosed-expression": _in_an_expression(r"(\$\{\{[^{}]*)\}\}", r"\1}"),
    "double-quotes-in-expression": _in_an_expression(r"""'([^'"]*)'""", r'"\1"', "if"),
    "single-equals": _in_an_expression(" == ", " = ", "if"),
    "output-without-needs": _output_without_needs,
    "permission-level": _permission_level,
}
