"""Read a user's file of questions, with the tables that it names."""

import warnings
from pathlib import Path
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject, read_json_tasks
from truegym.core.validation import validate
from truegym.envs.skills.tasks.own.chains import has_constant_answer, own_chain
from truegym.envs.skills.tasks.own.tables.reading import TableOptions, read_table


class ConstantAnswerWarning(UserWarning):
    """A question can be answered by a literal."""


def load_tasks(path: Path) -> list[TaskObject]:
    """Each task with its tables as records. Every solution is run, so a broken one is found now."""
    tasks = []
    for number, (file, written) in enumerate(read_json_tasks(path), 1):
        place = f"{file}, task {number}"
        try:
            task = _with_tables(written, file.parent)
            questions = own_chain(task)
        except BadInput as error:
            raise BadInput(f"{place}: {str(error).removeprefix('task: ')}") from None
        for at, question in enumerate(questions):
            if has_constant_answer(question):
                problem = "no hidden frame changes its answer, so it can be answered by a literal"
                warnings.warn(f"{place}: questions.{at}: {problem}", ConstantAnswerWarning, stacklevel=2)
        tasks.append(task)
    return tasks


def _with_tables(task: TaskObject, folder: Path) -> TaskObject:
    questions = task.get("questions")
    if not isinstance(questions, list):
        return task
    return {**task, "questions": [_with_table(question, folder) for question in questions]}


def _with_table(question: Any, folder: Path) -> Any:
    if not isinstance(question, dict) or not isinstance(question.get("data"), str):
        return question
    given = {name: value for name, value in question.items() if name in TableOptions.model_fields}
    file = folder / question["data"]
    if not file.exists():
        file = folder / question["data"].replace("\\", "/")
    options = validate(TableOptions, given, question["data"])
    records, found = read_table(file, options)
    rest = {name: value for name, value in question.items() if name not in given}
    if dates := list(dict.fromkeys(options.dates + found)):
        rest["dates"] = dates
    return {**rest, "data": records}
