"""Check outside data against a pydantic model, with errors that name the field."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from truegym.core.errors import BadInput
from truegym.core.text import clip, escape_surrogates

ModelT = TypeVar("ModelT", bound=BaseModel)

_MAX_PROBLEMS = 5


def describe(error: ValidationError, model: type[BaseModel]) -> str:
    """One line for people and models. It never echoes the input, which may be huge."""
    problems = []
    for problem in error.errors(include_url=False, include_input=False)[:_MAX_PROBLEMS]:
        place = clip(".".join(map(str, problem["loc"])), 80)
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            known = ", ".join(name for name in model.model_fields if name != "metadata")
            reason = f"unknown name (known: {known})" if len(problem["loc"]) == 1 else "unknown name"
        problems.append(f"{place}: {reason}" if place else reason)
    return escape_surrogates(clip("; ".join(problems), 1000))


def validate(model: type[ModelT], data: object, what: str) -> ModelT:
    """`data` as a `model`, or `BadInput` that starts with `what`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{what}: {describe(error, model)}") from None
