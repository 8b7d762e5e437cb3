"""Load a task from a user's file, together with the table files that it names."""

import warnings
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.validation import validate
from truegym.envs.skills.tasks.own.chains import OwnQuestion
from truegym.envs.skills.tasks.own.hidden import has_constant_answer
from truegym.envs.skills.tasks.own.tables.layout import UNNAMED_INDEX
from truegym.envs.skills.tasks.own.tables.reading import TableOptions, read_table
from truegym.envs.skills.tasks.questions import Chain


class ConstantAnswerWarning(UserWarning):
    """A question can be answered by a literal."""


class _FileQuestion(TableOptions, OwnQuestion):
    """In a file, a question may also say how to read its table."""


class FileTask(BaseModel, extra="forbid"):
    """The keys that a task may have in a file. `load_task` checks their values."""

    questions: list[_FileQuestion]


def load_task(task: TaskObject, origin: TaskOrigin, build: Callable[[TaskObject], Chain]) -> TaskObject:
    """Return the task with its tables as records. Every solution is run, so a broken one is found now."""
    if isinstance(questions := task.get("questions"), list):
        task = {**task, "questions": [_inline_tables(question, origin) for question in questions]}
    for number, question in enumerate(build(task)):
        if has_constant_answer(question):
            problem = "no hidden frame changes its answer, so it can be answered by a literal"
            warnings.warn(f"{origin}: questions.{number}: {problem}", ConstantAnswerWarning, stacklevel=2)
    return task


def _inline_tables(question: Any, origin: TaskOrigin) -> Any:
    if not isinstance(question, dict) or not isinstance(tables := question.get("data"), dict):
        return _inline_table(question, origin)
    entries = {name: {"data": one} if isinstance(one, str) else one for name, one in tables.items()}
    return {**question, "data": {name: _inline_table(one, origin) for name, one in entries.items()}}


def _inline_table(question: Any, origin: TaskOrigin) -> Any:
    """`question` may also be one of a question's named tables, which has the same keys for its file."""
    if not isinstance(question, dict) or not isinstance(path := question.get("data"), str):
        return question
    given = {name: value for name, value in question.items() if name in TableOptions.model_fields}
    options = validate(TableOptions, {**given, "encoding": given.get("encoding") or origin.encoding}, path)
    file = origin.file.parent / path
    if not file.exists():
        file = origin.file.parent / path.replace("\\", "/")
    records, date_columns = read_table(file, options)
    if question.get("index") in ("", [""]):
        # An index that pandas saved without a name gets none again.
        records = [{_restore_name(key): cell for key, cell in row.items()} for row in records]
        date_columns = [*map(_restore_name, date_columns)]
    rest = {name: value for name, value in question.items() if name not in given}
    if dates := list(dict.fromkeys(options.dates + date_columns)):
        rest["dates"] = dates
    return {**rest, "data": records}


def _restore_name(column: str) -> str:
    return "" if column == UNNAMED_INDEX else column
