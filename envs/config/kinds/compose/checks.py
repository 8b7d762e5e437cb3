"""Check a Compose file: its schema, its values, and the project that it makes with its neighbours."""

import re
from collections.abc import Iterator, Sequence

from truegym.envs.config.kinds import findings, fixes
from truegym.envs.config.kinds.compose import consistency, dependencies, forms, references, values
from truegym.envs.config.kinds.compose.project import Layer, Project
from truegym.envs.config.kinds.findings import Category, Finding, quote
from truegym.envs.config.kinds.schema import load_published
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import as_dict, find_dicts, get, walk

_BAD_VARIABLE = re.compile(r"\$\{(?![A-Za-z_]\w*(\}|:?[-?+][^}]*\}))")
_BAD_INTERPOLATION = Category("interpolation", fixes.substitute((r"(\$\{[^}]*)$", r"\1}")))
_PROJECT_CHECKS = (
    consistency.check_services,
    consistency.check_declarations,
    dependencies.check_dependencies,
    consistency.check_between_services,
    references.check_names,
)


def check_file(
    document: Document, before: Sequence[Layer] = (), after: Sequence[Layer] = (), is_partial: bool = False
) -> Iterator[Finding]:
    """Compose merges the file over the layers `before` it, and the layers `after` it over the file."""
    schema, project = load_published("compose"), Project(document, before, (), is_partial)
    for number, value in enumerate(document.data):
        root, at = project.layers[number].root, (number,)
        yield from (found for found in schema.check(value, at) if not _is_harmless(found, project))
        for path, service in find_dicts(root, "services", at):
            yield from values.check_settings(path, service, values.SERVICE)
        yield from forms.check_forms(at, as_dict(root))
    for path, text in walk(document.data) if "${" in document.text else ():
        if isinstance(text, str) and "${" in text and _BAD_VARIABLE.search(text.replace("$$", "")[:4000]):
            yield Finding(path, _BAD_INTERPOLATION, f"{quote(text)} has a ${{...}} that Compose cannot read")
    if not after:
        yield from _check_project(project)
        return
    # An override may supply what this file lacks. What the override breaks is the override's own error.
    remaining = {finding.key for finding in _check_project(Project(document, before, after, is_partial))}
    yield from (finding for finding in _check_project(project) if finding.key in remaining)


def _check_project(project: Project) -> Iterator[Finding]:
    for check in _PROJECT_CHECKS:
        yield from filter(None, map(project.localize, check(project)))


def _is_harmless(finding: Finding, project: Project) -> bool:
    """Whether a schema error is one that Compose accepts, or that another check explains better."""
    path, value = finding.path, get(project.data, finding.path)
    if path[3:4] == ("ports",) and values.is_spaced_port(get(project.data, path[:5])):
        return True
    if finding.category is findings.UNKNOWN_KEY:
        return False
    # Compose fills in variables, converts quoted switches, and merges, all before it applies the schema.
    if isinstance(value, str):
        is_switch = path[3::2] == ("depends_on", "required") and finding.category is findings.WRONG_TYPE
        return "$" in value or is_switch
    if finding.category is findings.MISSING_KEY and project.is_inherited((*path, finding.subject)):
        return True
    # Compose refuses a `services` with nothing under it even in an override.
    can_be_empty = value is None and path[1:] != ("services",)
    return project.is_removed(path) or (can_be_empty and project.is_inherited(path))
