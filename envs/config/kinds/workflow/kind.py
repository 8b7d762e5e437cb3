"""The `workflow` kind."""

import re
from typing import Any

from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.workflow import bugs, checks, names, values
from truegym.envs.config.yaml_text.paths import Path, get

# The checks look up every name in these contexts, so an expression that reads one is not made up.
_READS_DECLARED_NAME = re.compile(r"\$\{\{[^}]{0,999}?(?<![\w.'])(?:steps|needs|matrix|inputs|jobs)\.\w")


class Workflow(Kind):
    name = "workflow"
    title = "GitHub Actions workflow"
    purpose = "checks each change to {project}"
    value_types = values.VALUE_TYPES
    injectors = bugs.BUGS
    stated_injectors = bugs.STATED_BUGS
    has_indentless_lists = True
    member_sections = ("jobs",)
    wait_key = "needs"
    minimal_text = "on: push\njobs:\n  pass:\n    runs-on: ubuntu-latest\n    steps:\n      - run: exit 0\n"
    check = staticmethod(checks.check_file)
    find_references = staticmethod(names.find_references)
    normalize_scalar = staticmethod(values.normalize_expressions)

    def is_match(self, keys: set[str], top_keys: set[str]) -> bool:
        return {"on", "jobs"} <= top_keys or (bool(top_keys & {"on", "jobs"}) and "runs-on" in keys)

    def is_weak_match(self, keys: set[str]) -> bool:
        return "runs-on" in keys

    def fill_placeholders(self, text: str) -> str | None:
        return None if _READS_DECLARED_NAME.search(text) else super().fill_placeholders(text)

    def is_other_fix(self, path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
        """A version that was read as a number may become `3.10.x`, under any key."""
        return type(bad) is float and value == f"{get(intended, path)}.x"
