"""Bury a value under layers, and work out the env files that bring its users back in line with it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from truegym.envs.config.incidents.compose.generator.draft import Draft, Edit, Files, Slot, edit
from truegym.envs.config.incidents.compose.generator.rendering import PROFILES
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.incidents.compose.programs import DEFAULT_PORT
from truegym.envs.config.yaml_text.paths import ABSENT, get

SETTINGS = {
    "LOG_LEVEL": ("trace", "debug", "info", "notice", "warn", "error"),
    "WORKERS": ("1", "2", "4", "6", "8", "12", "16"),
    "TIMEOUT": ("5s", "10s", "15s", "30s", "45s", "60s"),
    "RETRIES": ("1", "2", "3", "5", "7", "10"),
    "CACHE_TTL": ("1m", "5m", "10m", "30m", "1h", "6h"),
}
_SUFFIXES = (
    "NEXT",
    "V2",
    "NEW",
    "ALT",
    "LIVE",
    "MAIN",
    "PINNED",
    "ACTUAL",
    "FORCED",
    "LOCAL",
    "SITE",
    "NODE",
)

# A slot's value in a stage, keyed by both.
Values = dict[tuple[str, Slot], str]


def draw_value(draft: Draft, key: str) -> str:
    if key == "PASSWORD":
        return "".join(draft.rng.choices("bcdfghkmnpqrstvwxz", k=6))
    return draft.rng.choice(SETTINGS[key]) if key in SETTINGS else str(draft.rng.randrange(3000, 8000))


def _claim_variable(draft: Draft, slot: Slot) -> str:
    return draft.claim("variable", (f"{slot.service.upper()}_{slot.key}_{end}" for end in _SUFFIXES))


def _override(draft: Draft, slot: Slot, value: str | None) -> str:
    """Set the slot in a locked file. Returns a stage that reads the file."""
    file = draft.rng.choice(draft.list_overlays())
    draft.write(edit(file, slot.service, "environment", slot.key, to=value))
    return draft.rng.choice(draft.list_stages(file))


def _define(draft: Draft, stage: str, variable: str, value: str) -> None:
    """Usually in a file that the stage reads, and sometimes in one that only looks as if it did."""
    rng = draft.rng
    stage = stage if rng.random() < 0.75 else rng.choice(list(draft.commands))
    draft.write(Edit((rng.choice(draft.commands[stage].env_files), variable), value))


def _literal(draft: Draft, slot: Slot) -> None:
    _override(draft, slot, draw_value(draft, slot.key))


def other_default(draft: Draft, slot: Slot) -> None:
    _override(draft, slot, str(replace(slot, default=draw_value(draft, slot.key))))


def _other_variable(draft: Draft, slot: Slot) -> None:
    variable = _claim_variable(draft, slot)
    _define(draft, _override(draft, slot, f"${{{variable}:-{slot}}}"), variable, draw_value(draft, slot.key))


def _blanked(draft: Draft, slot: Slot) -> None:
    """An empty variable, which `-` keeps and `:-` replaces."""
    variable = _claim_variable(draft, slot)
    operator = draft.rng.choice(("-", ":-")) if slot.key == "PORT" else ":-"
    stage = _override(draft, slot, f"${{{variable}{operator}{draw_value(draft, slot.key)}}}")
    _define(draft, stage, variable, draw_value(draft, slot.key))
    _define(draft, stage, variable, "")


def _from_shell(draft: Draft, slot: Slot) -> None:
    variable = _claim_variable(draft, slot)
    stage = _override(draft, slot, f"${{{variable}:-{slot}}}")
    _define(draft, stage, variable, draw_value(draft, slot.key))
    command = draft.commands[stage]
    shell = {**command.shell, variable: draft.rng.choice(("", draw_value(draft, slot.key)))}
    draft.commands[stage] = replace(command, shell=shell)


def _computed_early(draft: Draft, slot: Slot) -> None:
    """A variable is computed from another as its file is read, so a later file changes the other in vain."""
    variable, source = _claim_variable(draft, slot), _claim_variable(draft, slot)
    first, *later = draft.commands[_override(draft, slot, f"${{{variable}:-{slot}}}")].env_files
    draft.write(Edit((first, source), draw_value(draft, slot.key)), Edit((first, variable), f"${{{source}}}"))
    draft.write(*(Edit((file, source), draw_value(draft, slot.key)) for file in later))


def _outranked_file(draft: Draft, slot: Slot) -> None:
    """A later file's `env_file` still loses to an earlier one's `environment`."""
    attach_env_file(draft, slot.service, {slot.key: draw_value(draft, slot.key)})


def _passed_through(draft: Draft, slot: Slot) -> None:
    """A name without a value takes the project's variable of that name, and is otherwise unset."""
    if slot.key != "PORT":
        return _other_variable(draft, slot)
    return _define(draft, _override(draft, slot, None), slot.key, draw_value(draft, slot.key))


TWISTS: tuple[Callable[[Draft, Slot], None], ...] = (
    _literal,
    other_default,
    _other_variable,
    _blanked,
    _from_shell,
    _computed_early,
    _outranked_file,
    _passed_through,
)


def attach_env_file(draft: Draft, service: str, variables: Mapping[str, str]) -> None:
    """Give a service more variables, through a locked env file that a locked overlay names."""
    overlay = draft.rng.choice(draft.list_overlays())
    name = f"env/{service}.{overlay.split('.')[1]}.env"
    draft.write(edit(overlay, service, "env_file", to=name))
    draft.write(*(Edit((name, key), value) for key, value in variables.items()))


def read_variables(draft: Draft, files: Files, stage: str) -> dict[str, str]:
    command, variables = draft.commands[stage], dict[str, str]()
    for file in command.env_files:
        for name, value in files[file].items():
            if name != PROFILES:
                variables[name] = interpolate(value, variables)
    return variables | dict(command.shell)


def _find_definition(draft: Draft, stage: str, slot: Slot) -> str:
    """The text that wins among a stage's files. The base always has one, so no `env_file` counts."""
    for file in reversed(draft.commands[stage].files):
        text = get(draft.files[file], ("services", slot.service, "environment", slot.key))
        if text is not ABSENT:
            return f"${{{slot.key}}}" if text is None else str(text)
    return ""


def has_drifted(draft: Draft, slot: Slot) -> bool:
    """Whether in some stage the slot has another value than its users think."""
    for stage in draft.commands:
        variables = read_variables(draft, draft.files, stage)
        if _evaluate(slot, _find_definition(draft, stage, slot), variables) != interpolate(
            str(slot), variables
        ):
            return True
    return False


class Wiring:
    """The values that the slots must keep, and the slots whose users agree with them so far."""

    def __init__(self, draft: Draft, drifted: set[Slot]) -> None:
        self._draft, self._drifted = draft, set(drifted)
        self._texts = {
            stage: {slot: _find_definition(draft, stage, slot) for slot in draft.slots.values()}
            for stage in draft.commands
        }
        self.values: Values = {}
        for stage, texts in self._texts.items():
            variables = read_variables(draft, draft.files, stage)
            self.values |= {(stage, slot): _evaluate(slot, text, variables) for slot, text in texts.items()}

    def include(self, slot: Slot) -> None:
        self._drifted.discard(slot)

    def solve(self, files: Files) -> list[Edit]:
        """The fewest variables to set, each in the own file of the stage that needs it."""
        edits: list[Edit] = []
        files = dict(files)
        for stage in self._draft.commands:
            file, variables = self._draft.get_env_file(stage), read_variables(self._draft, files, stage)
            for name, value in self._list_corrections(stage, variables):
                variables[name] = value
                files[file] = {**files[file], name: value}
                edits.append(Edit((file, name), value))
        return edits

    def _list_corrections(self, stage: str, variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        for slot, text in self._texts[stage].items():
            value = self.values[stage, slot]
            has_users = slot.key not in SETTINGS and slot not in self._drifted
            if has_users and (variables.get(slot.variable) or slot.default) != value:
                yield slot.variable, value
            # Only `${OWN:-...${SHARED}}` can be moved by another's repair, and OWN then holds it in place.
            if _evaluate(slot, text, variables) != value:
                yield text[2:].partition(":-")[0], value


def _evaluate(slot: Slot, text: str, variables: Mapping[str, str]) -> str:
    return interpolate(text, variables) or (DEFAULT_PORT if slot.key == "PORT" else "")
