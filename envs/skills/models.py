"""The action, the observation and the reset arguments of `skills`."""

import json
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, WithJsonSchema
from pydantic_core import PydanticCustomError

from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.arguments import FamilyArguments
from truegym.envs.skills.library import BoundedLibrary


class SkillForgeArguments(FamilyArguments):
    # The library to start from. By default, it is the one that the session's last episode ended with.
    skills: BoundedLibrary | None = None


def _check_is_json(value: JsonValue) -> JsonValue:
    try:
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        raise PydanticCustomError("parameter", "JSON can't hold this value; give it as text") from None
    return value


# Any JSON value, without the $ref that some endpoints' tool schemas can't follow.
_Parameter = Annotated[JsonValue, AfterValidator(_check_is_json), WithJsonSchema({})]


_ONE_TABLE_JOB = """\
You answer a chain of questions, each about a pandas DataFrame `df`. `pd` and `np` are imported.
Code is an expression, or statements whose last expression (or `result`) is the answer. It must be right
for any table with the same columns, since it is also run on hidden ones. You have three tries a question."""
_NAMED_TABLES_JOB = """\
You answer a chain of questions about pandas DataFrames, which code sees under the names shown. `pd` and `np`
are imported. Code is an expression, or statements whose last expression (or `result`) is the answer. It is
also run on hidden tables with the same columns. Each question says how many tries you have."""


class SkillForgeAction(GymAction):
    """Answer with pandas code, save a template as a skill, answer by calling one, or inspect the table."""

    tool_name: ClassVar[str] = "answer"
    instructions: ClassVar[str] = f"""\
{_ONE_TABLE_JOB}

Solve every question at a low cost. Code costs its tokens: words, numbers and operators. Names, spacing and
comments are free, so write it to be read. The same kinds of question come back with other columns and
values, so it pays to save one as a skill and then call it.
- raw_code: `content` is the code. It costs its tokens.
- create_skill: `content` is a template in which {{name}} marks a parameter, `skill_name` names it, and
  `reasoning` describes it. It costs the template's tokens, and answers nothing.
- use_skill: `content` is the skill's name, and each of `params` is put into the template as text.
  It costs one token and those of the values. A skill from an earlier episode is paid for at its first use.
- inspect: `content` is code that is run on the whole of `df`, to show you its value and what it prints.
  It takes a step, but costs nothing, is not a try, and leaves no variables behind."""
    example: ClassVar[str] = '{"action_type": "raw_code", "content": "df.price.max()"}'
    code_languages: ClassVar[tuple[str, ...]] = ("python", "py", "python3", "")

    action_type: Literal["raw_code", "create_skill", "use_skill", "inspect"]
    content: str = Field(
        description="The code to answer or inspect with, the template, or the name of the skill to call"
    )
    skill_name: str | None = Field(default=None, description="For create_skill: the new skill's name")
    reasoning: str | None = Field(default="", description="For create_skill: kept as its description")
    params: dict[str, _Parameter] | None = Field(
        default=None, description="For use_skill: a value for each {name}"
    )

    @classmethod
    def from_code(cls, code: str) -> Self:
        return cls(action_type="raw_code", content=code.strip("\n"))


class _NamedTablesAction(SkillForgeAction):
    """The same action, as the system prompt explains it where there is no `df`."""

    instructions: ClassVar[str] = SkillForgeAction.instructions.replace(
        _ONE_TABLE_JOB, _NAMED_TABLES_JOB
    ).replace("the whole of `df`", "the whole tables")
    example: ClassVar[str] = '{"action_type": "raw_code", "content": "len(orders)"}'


class _WarehouseAction(SkillForgeAction):
    """The same action, as the system prompt of a chain with a handbook explains it."""

    instructions: ClassVar[str] = """
You answer a chain of questions about a firm's tables, by the definitions in its handbook. Code sees each
table as a pandas DataFrame of that name, and `pd` and `np` are imported. Beside those, it has Python's
standard library. Its value is its last expression (or `result`). No variable outlasts an action.

There is no example answer. An answer must also be right on up to 4 hidden warehouses, none much larger than
yours. They have the same handbook and months, and hold rare and extreme cases that your tables lack. Rely on
what the handbook promises, and on nothing that your tables merely happen to show. Control totals and a ledger
describe only your tables, so write what you infer from them into your code. The handbook may be amended
between questions. Each turn says how many tries the question has, and how many looks the chain has left.

Actions:
- inspect: a look. `content` is run on the whole of your tables, and you see up to 2000 characters of what it
  prints and of its value. It has 2 s of CPU, on one core, and 256 MB. Code that runs out of time, or raises,
  shows only its error. Send a look as JSON: a bare block of Python is an answer.
- raw_code: `content` is your answer, and takes a try. It has 2 s of CPU per warehouse. Code that gives no
  value on your tables is never a try. If it raises or runs out of time there, it takes a look, and with no
  look left you don't see the error.
- create_skill: saves `content` under `skill_name`, and runs nothing. `content` is up to 2000 characters of
  Python: at least one `def`, with any imports and plain assignments. Your looks, answers and other skills can
  then use its names, as if it stood above them. Sending a `skill_name` again replaces that whole skill.
- use_skill: answers with the function that has the name of the skill `content`, called with `params`.

If you solve every question, you score from 0.8 to 1. Otherwise you score half of the share that you solved.
Cost decides only between 0.8 and 1. It is counted in tokens of code: about one for each name, number and
operator. Spacing, comments and the length of names are free, and so is `inspect`, however long.
- An answer costs its own tokens. A skill costs its tokens once, however often it is used.
- Replacing a skill costs only the lines of code that were not, word for word, in its old version.
  If you instead redefine a name that a skill uses, in an answer or in another skill, the definitions that
  use it are charged again with each answer, as waste.
- Right answers and the skills that they use lose nothing, up to 1.5 times the cost of a terse solution. All
  else is waste, and lowers the score: other answers, refused actions, and skills that no right answer uses.
"""
    example: ClassVar[str] = '{"action_type": "inspect", "content": "orders.status.unique()"}'


class SkillForgeObservation(GymObservation):
    """The current question, the library, and the result of the last action."""

    task_description: str = Field(default="", description="The question")
    handbook: str = Field(default="", description="From level 5: the chain's definitions, as amended")
    snapshot_data: str = Field(
        default="", description="The first five rows of `df`, or of each table, with the column types"
    )
    expected_output: str | None = Field(
        default=None, description="The answer for those five rows alone, as Python source"
    )
    skill_library: dict[str, dict[str, Any]] = Field(
        default_factory=dict, description="Each skill's `template`, `description` and `used_count`, by name"
    )
    context: str = Field(default="", description="The number of the question and of the try")
    total_tokens: int = Field(default=0, description="Characters spent in this episode")
    result_correct: bool = Field(default=False, description="Whether the last action was a right answer")
    result_output: str = Field(default="", description="The last code's value on `df`, or its error")
    feedback: str = Field(default="", description="The verdict on the last action, in words")

    @property
    def has_named_tables(self) -> bool:
        return self.snapshot_data.partition("\n")[0].endswith(":")

    def _get_special_action(self) -> type[SkillForgeAction] | None:
        if self.handbook:
            return _WarehouseAction
        return _NamedTablesAction if self.has_named_tables else None

    def system_prompt(self) -> str | None:
        return action.system_prompt() if (action := self._get_special_action()) else None

    def action_example(self) -> str | None:
        return action.example if (action := self._get_special_action()) else None

    def render_changes(self, previous: Self) -> str:
        if not previous.handbook or not self.handbook.startswith(previous.handbook):
            return super().render_changes(previous)
        # A handbook only grows at its end. A note for each of its many paragraphs would be long too.
        added = self.handbook.removeprefix(previous.handbook)
        note = "(The tables are unchanged, and so is the handbook" + (", but for this:)" if added else ".)")
        shorter = self.model_copy(update={"handbook": note + added, "snapshot_data": ""})
        return GymObservation.render_changes(shorter._sort_skills(), previous._sort_skills())

    def _sort_skills(self) -> Self:
        """A replaced skill moves to the end of the library, which would make a long diff."""
        return self.model_copy(update={"skill_library": dict(sorted(self.skill_library.items()))})

    def describe(self) -> str:
        skills = [
            f"- {name}: {skill['template']}" + (f"  # {skill['description']}" if skill["description"] else "")
            for name, skill in self.skill_library.items()
        ]
        parts = [self.feedback]
        if self.result_output and not self.result_correct and not self.error:
            parts.append(f"Your code gave: {self.result_output}")
        parts.append(self.context)
        if self.task_description:
            of = "each table:\n" if self.has_named_tables else "df:"
            rows = self.snapshot_data and f"The first rows of {of}\n{self.snapshot_data}"
            parts += (
                [self.handbook, rows, f"# Question\n{self.task_description}"]
                if self.handbook
                else [self.task_description, rows]
            )
        if self.expected_output is not None:
            parts.append(f"The answer for those rows alone: {self.expected_output}")
        parts.append("\n".join(["Your skills:", *skills]) if skills else "You have no skills yet.")
        return "\n\n".join(part for part in parts if part)
