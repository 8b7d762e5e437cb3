"""What passes between an agent and an environment, and how a language model reads and writes it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self

from openenv.core.env_server import Action, Observation, State
from pydantic import ConfigDict, Field, ValidationError

from truegym.core.errors import Refusal
from truegym.core.llm import diffs, replies, xml_calls
from truegym.core.llm.thoughts import strip_thoughts
from truegym.core.validation import describe, validate

MAX_ACTION_BYTES = 256 * 1024
MAX_REPLY_CHARACTERS = 4 * MAX_ACTION_BYTES

ChatContent = str | list[dict[str, Any]]


class GymAction(Action):
    """An action. A subclass's docstring and its fields' descriptions become the tool's."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")

    tool_name: ClassVar[str] = "act"
    # The system prompt: the job, and the rules that hold for every task.
    instructions: ClassVar[str] = ""
    # A well-formed action as JSON, shown in the prompt and when a reply holds none.
    example: ClassVar[str] = "{}"
    # Fence languages whose code is an action, through `from_code`; "" is a fence without one.
    code_languages: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def from_code(cls, code: str) -> Self:
        """The action that a fenced block of code stands for."""
        raise NotImplementedError(f"{cls.__name__} lists code_languages, so it needs from_code")

    @classmethod
    def from_bare_text(cls, text: str) -> Self | None:
        """The action that a reply with no JSON and no fence plainly is, if any."""
        return None

    @classmethod
    def from_lease(cls, action: object, sleep_after_execution: float | None) -> Self:
        """The action in a lease pool's `step` request."""
        return validate(cls, action, "action")

    @classmethod
    def system_prompt(cls) -> str:
        """The first message of every conversation."""
        return f"{cls.instructions.strip()}\n\n{cls._explain_format()}"

    @classmethod
    def tool_schema(cls) -> dict[str, Any]:
        """This action as an OpenAI tool."""
        schema = cls.model_json_schema()
        del schema["properties"]["metadata"], schema["title"]
        for field in schema["properties"].values():
            field.pop("title", None)
        description = schema.pop("description", "")
        function = {"name": cls.tool_name, "description": description, "parameters": schema}
        return {"type": "function", "function": function}

    @classmethod
    def parse(cls, reply: str | None, tool_calls: Sequence[Mapping[str, Any]] = ()) -> Self:
        """The one action in a model's reply. Otherwise a `Refusal` tells the model what to send."""
        try:
            return cls._parse(reply or "", tool_calls)
        except ValidationError as error:
            raise Refusal(f"Not a valid action: {describe(error, cls)}. {cls._explain_format()}") from None
        except Refusal as refusal:
            raise Refusal(f"Not a valid action: {refusal}. {cls._explain_format()}") from None

    @classmethod
    def _parse(cls, reply: str, tool_calls: Sequence[Mapping[str, Any]]) -> Self:
        if len(reply) > MAX_REPLY_CHARACTERS:
            raise Refusal(f"the reply is longer than {MAX_REPLY_CHARACTERS:,} characters")
        found: list[replies.Candidate] = [replies.from_tool_call(call) for call in tool_calls]
        keys = cls.model_fields.keys() - {"metadata"}
        found = found or replies.find_candidates(reply, keys, cls.code_languages, cls._decode_fields)
        # Beside a whole action, an object that merely shares a key with one is a quotation.
        required = {name for name, field in cls.model_fields.items() if field.is_required()}
        found = [
            one for one in found if tool_calls or isinstance(one, str) or required <= one.keys()
        ] or found
        if not found:
            said = strip_thoughts(reply)
            if bare := cls.from_bare_text(said.strip()):
                return bare
            mistake = replies.find_json_error(said, keys)
            raise Refusal(f"its JSON is malformed ({mistake})" if mistake else "the reply holds no action")
        if any(other != found[0] for other in found[1:]):
            raise Refusal(f"the reply holds {len(found)} actions")
        return cls.from_code(found[0]) if isinstance(found[0], str) else cls.model_validate(found[0])

    @classmethod
    def _decode_fields(cls, texts: Mapping[str, str]) -> dict[str, Any]:
        """The fields of an XML tool call, with the types that the tool's schema gives them."""
        schemas = _list_field_schemas(cls)
        return {
            name: xml_calls.decode_value(text, schemas[name]) if name in schemas else text
            for name, text in texts.items()
        }

    @classmethod
    def _explain_format(cls) -> str:
        code = f", or as one ```{cls.code_languages[0]} block" if cls.code_languages else ""
        return f"Send exactly one action a turn, as JSON such as {cls.example}{code}."


@cache
def _list_field_schemas(action_type: type[GymAction]) -> dict[str, Any]:
    return dict(action_type.tool_schema()["function"]["parameters"]["properties"])


class GymObservation(Observation):
    """The fields that every observation has. A subclass adds its own, and `describe`."""

    task_id: str = Field(default="", description="Names the task; `reset(task_id=…)` plays it again")
    step_count: int = Field(default=0, description="Steps taken so far")
    max_steps: int = Field(default=0, description="The episode ends after this many steps")
    score: float = Field(default=0.0, description="The episode's score so far, from 0 to 1")
    success: bool = Field(default=False, description="Whether the task is solved")
    error: str | None = Field(default=None, description="Why the last action was refused")

    def describe(self) -> str:
        """The environment's own part of the prompt."""
        own = self.model_dump(exclude=set(GymObservation.model_fields))
        return "\n".join(f"{name}: {value}" for name, value in own.items())

    def system_prompt(self) -> str | None:
        """For a task whose rules are not the action's usual ones: the system prompt in place of its."""
        return None

    def action_example(self) -> str | None:
        """For such a task: the example in its system prompt, which corrections then quote too."""
        return None

    def images(self) -> list[str]:
        """The pictures to show, each a PNG in base64."""
        return []

    def render(self) -> str:
        """The text that a model reads."""
        parts = [f"Error: {self.error}"] if self.error else []
        parts.append(self.describe().strip())
        if self.done:
            parts.append(f"The episode is over: {'solved' if self.success else 'not solved'}.")
        else:
            parts.append(f"Steps left: {self.max_steps - self.step_count}")
        return "\n\n".join(parts)

    def render_changes(self, previous: Self) -> str:
        """The text for a model that has read `previous`, without what it would read again."""
        return diffs.describe_changes(previous.render(), self.render())

    def content(self) -> ChatContent:
        """This observation as a chat message's content: text, or text and pictures."""
        pictures = [
            {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{image}"}}
            for image in self.images()
        ]
        return [{"type": "text", "text": self.render()}, *pictures] if pictures else self.render()


class GymState(State):
    """Where an episode stands."""

    task_id: str | None = None
    score: float = 0.0
    done: bool = False
    last_reward: float | None = None
    observation: dict[str, Any] | None = Field(default=None, description="The last observation")
    snapshot: str | None = Field(default=None, description="`reset(snapshot=…)` goes on from here")
