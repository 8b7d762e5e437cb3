"""Tell a descriptive extra key in a user's task, such as `source`, from a misspelling of a real one."""

import re
from collections.abc import Collection, Iterator
from typing import Any, get_args

from pydantic import BaseModel

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.spelling import find_nearest_words

# One typo in a shorter key gives another ordinary word: `id` and `idx`.
_MIN_LENGTH_FOR_TYPOS = 4
_MIN_PREFIX_LENGTH = 5


def drop_unknown_keys(
    task: TaskObject, model: type[BaseModel], descriptive: Collection[str] = (), where: str = ""
) -> tuple[TaskObject, list[str]]:
    """The task without the keys that `model` would refuse, at any depth, and the names of all unknown ones.

    A near spelling of a known key is refused. The `descriptive` keys are expected, and are not reported.
    """
    kept, unknown = {}, []
    # A model that accepts extra keys gets the task whole, and the models inside it decide for themselves.
    is_strict = model.model_config.get("extra") == "forbid"
    for key, value in task.items():
        if field := model.model_fields.get(key):
            inner = next(_find_models(field.annotation), None) if is_strict else None
            kept[key], nested = _drop_nested(value, inner, f"{where}{key}")
            unknown += nested
            continue
        if key not in descriptive:
            if near := _find_intended(key, model.model_fields, task):
                raise BadInput(f"{where}{key}: unknown key; did you mean {' or '.join(map(repr, near))}?")
            unknown.append(key)
        if not is_strict:
            kept[key] = value
    return kept, unknown


def _drop_nested(value: Any, model: type[BaseModel] | None, where: str) -> tuple[Any, list[str]]:
    if model and isinstance(value, dict):
        return drop_unknown_keys(value, model, where=f"{where}.")
    if model and isinstance(value, list):
        items = [
            drop_unknown_keys(item, model, where=f"{where}.{index}.")
            if isinstance(item, dict)
            else (item, [])
            for index, item in enumerate(value)
        ]
        return [item for item, _ in items], [key for _, unknown in items for key in unknown]
    return value, []


def _find_models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _find_models(argument)


def _find_intended(key: str, known: Collection[str], given: Collection[str]) -> list[str]:
    """The known keys that `key` may stand for. One that is `given` as well needs a closer match."""
    # A known key with one more word, such as `problem_id`, is no typo of it.
    words = re.split(r"[-_ ]+", key.strip("-_ "))
    shortened = {"_".join(words[1:]), "_".join(words[:-1])}
    candidates = [name for name in known if len(name) >= _MIN_LENGTH_FOR_TYPOS and name not in shortened]
    missing = [name for name in candidates if name not in given]
    return (
        find_nearest_words(key, known, max_typos=0)
        or find_nearest_words(key, [*candidates, "format_version"], max_typos=1)
        or find_nearest_words(key, missing)
        or [name for name in missing if len(key) >= _MIN_PREFIX_LENGTH and name.startswith(key)]
    )
