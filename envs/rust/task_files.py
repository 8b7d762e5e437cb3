"""Read a file of the user's problems, in our form or in that of HumanEval-X or MultiPL-E."""

import re
from pathlib import Path

from truegym.core.tasks.files import TaskObject, read_json_tasks
from truegym.envs.rust.own_form import checked

# Every HumanEval-X header imports these, though few of its tasks use them.
_FOREIGN_IMPORT = re.compile(r"^use (rand|regex|md5)\b.*\n", re.MULTILINE)


def load_tasks(path: Path) -> list[TaskObject]:
    tasks = []
    for number, (file, row) in enumerate(read_json_tasks(path), 1):
        tasks.append(task := _in_our_form(row))
        checked(task, f"{file}, task {number}")
    return tasks


def _in_our_form(row: TaskObject) -> TaskObject:
    def has(*names: str) -> bool:
        return "description" not in row and all(isinstance(row.get(name), str) for name in names)

    if has("prompt", "declaration", "test"):
        header = _FOREIGN_IMPORT.sub("", row["declaration"])
        body = row.get("canonical_solution")
        return {
            "id": row.get("task_id"),
            "description": row["prompt"].strip().removeprefix("/*").removesuffix("*/").strip(),
            "header_section": header,
            "tests": row["test"],
            "solution": header + body if isinstance(body, str) else None,
        }
    if has("prompt", "tests"):
        description = "Complete this function as its comment says."
        return {
            "id": row.get("name"),
            "description": description,
            "header_section": row["prompt"],
            "tests": row["tests"],
        }
    return row
