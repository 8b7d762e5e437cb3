"""Rules for training settings. No schema is published, so data/training_keys.yaml stands in for one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config import datafiles
from truegym.envs.config.rules.findings import Finding, is_number, mapping, quoted
from truegym.envs.config.rules.schemas import missing, unknown_key, wrong_choice, wrong_type
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path

_TYPES = {"integer": (int,), "number": (int, float), "boolean": (bool,), "string": (str,)}
# OmegaConf, which Hydra and torchtune use, reads 3e-4 as a number, and Axolotl converts it to one.
_CONVERTS_NUMBERS = re.compile(r"^[^#\n]*(?:_component_:|_target_:|\$\{[\w.]+[}:])", re.MULTILINE)
_CONVERTING_KEYS = ("defaults", "base_model")
_SHORTEST_CHECKED_KEY = 6

Settings = dict[str, tuple[Path, Any]]


@dataclass(frozen=True, slots=True)
class Setting:
    type: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    open: bool = False


@cache
def known() -> dict[str, Setting]:
    table: dict[str, Setting] = {}
    for group in datafiles.load("training_keys.yaml")["groups"]:
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in group.items()}
        keys = fields.pop("keys").split()
        table |= dict.fromkeys(keys, Setting(**fields))
    return table


def entries(root: dict[str, Any], at: Path) -> Iterator[tuple[Path, str, Any]]:
    """The keys that are read as settings: those at the top and in the usual sections."""
    sections = datafiles.load("training_keys.yaml")["sections"]
    for key, value in root.items():
        if isinstance(value, dict) and key in sections:
            yield from (((*at, key, inner), inner, item) for inner, item in value.items())
        else:
            yield (*at, key), key, value


def settings(root: Any, at: Path) -> Settings:
    return {key: (path, value) for path, key, value in entries(mapping(root), at)}


def check(document: Document) -> Iterator[Finding]:
    converts = bool(_CONVERTS_NUMBERS.search(document.text))
    signature = datafiles.load("training_keys.yaml")["signature"]
    for number, root in enumerate(document.data):
        if not isinstance(root, dict):
            yield wrong_type((number,), root, ["object"])
            continue
        given = settings(root, (number,))
        lenient = converts or any(key in root for key in _CONVERTING_KEYS)
        is_transformers = sum(key in given for key in signature) >= 2
        for path, key, value in entries(root, (number,)):
            if setting := known().get(key):
                yield from _value(path, CORE(value) if lenient and isinstance(value, str) else value, setting)
            elif is_transformers and (intended := _misspelt(key[:100])) and intended not in given:
                yield unknown_key(path, [intended])
        yield from _contradictions(given, is_transformers)


@lru_cache(maxsize=2048)
def _misspelt(key: str) -> str | None:
    """Other tools add keys freely, so an unknown one is an error only as a near miss of a known one."""
    intended = correct_spelling(key, known(), max_typos=1) if len(key) >= _SHORTEST_CHECKED_KEY else None
    # Another first letter or another number makes another setting: orpo_alpha and rpo_alpha, fp16 and fp8.
    is_same = (
        intended and intended[0] == key[0].lower() and re.findall(r"\d", key) == re.findall(r"\d", intended)
    )
    return intended if is_same else None


def _value(path: Path, value: Any, setting: Setting) -> Iterator[Finding]:
    is_deferred = isinstance(value, str) and (value in ("auto", "???", *setting.words) or "${" in value)
    # A mapping is a section of another tool's, which happens to have a setting's name.
    if value is None or is_deferred or isinstance(value, dict):
        return
    if setting.choices:
        # Transformers itself takes an unquoted `no` for a mistake.
        if isinstance(value, bool) and "no" in setting.choices and not setting.open:
            yield wrong_type(path, value, ["string"])
        elif (not setting.open and value not in setting.choices) or (
            isinstance(value, str)
            and value.lower() not in setting.choices
            and correct_spelling(value, setting.choices, 1)
        ):
            yield wrong_choice(path, value, setting.choices)
    elif setting.type and type(value) not in _TYPES[setting.type]:
        yield wrong_type(path, value, [setting.type])
    elif setting.minimum is not None and value < setting.minimum:
        yield Finding(path, "minimum", f"{quoted(value)} is too small")
    elif setting.maximum is not None and value > setting.maximum:
        yield Finding(path, "maximum", f"{quoted(value)} is too large")


def _contradictions(given: Settings, is_transformers: bool) -> Iterator[Finding]:
    values = {key: value for key, (_, value) in given.items()}

    def conflict(key: str, message: str, *others: str, extra: bool = False) -> Finding:
        related = tuple(
            given[other][0] if other in given else (*given[key][0][:-1], other) for other in others
        )
        return Finding(given[key][0], "conflict", message, related=related, extra=extra)

    def number(key: str) -> float:
        return float(values[key]) if is_number(values.get(key)) else 0.0

    for one, other in (
        ("fp16", "bf16"),
        ("load_in_8bit", "load_in_4bit"),
        ("fp16_full_eval", "bf16_full_eval"),
    ):
        if values.get(one) is True and values.get(other) is True:
            yield conflict(one, f"cannot be on together with {other}", other, extra=True)
    for small, large in (("warmup_steps", "max_steps"), ("max_prompt_length", "max_length")):
        if number(small) >= number(large) > 0:
            yield conflict(small, f"is not below {large}", large)
    for gpus in ("gpu_count", "num_gpus"):
        if values.get("use_cuda") is True and is_number(values.get(gpus)) and values[gpus] == 0:
            yield conflict(gpus, "there is no GPU, though use_cuda is on", "use_cuda")
    if is_number(values.get("num_generations")) and values["num_generations"] == 1:
        yield Finding(given["num_generations"][0], "minimum", "a group of one has no advantage to learn from")
    elif number("num_generations") > 1 and number("generation_batch_size") % number("num_generations"):
        yield conflict("generation_batch_size", "is not a multiple of num_generations", "num_generations")
    if not is_transformers:
        return
    for key in ("logging_steps", "eval_steps", "save_steps"):
        if number(key) > 1 and number(key) % 1:
            yield Finding(given[key][0], "form", "must be a whole number, or a fraction below 1")
    evaluation = "evaluation_strategy" if "evaluation_strategy" in given else "eval_strategy"
    if (
        values.get(evaluation) == "steps"
        and values.get("logging_steps") == 0
        and not values.get("eval_steps")
    ):
        yield missing(given[evaluation][0][:-1], "eval_steps")
    saving = values.get("save_strategy") or "steps"
    saves, evaluations = number("save_steps"), number("eval_steps")
    if values.get("load_best_model_at_end") is True and saving != "best" and evaluation in given:
        if (
            values[evaluation] in ("no", "steps", "epoch")
            and saving in ("no", "steps", "epoch")
            and values[evaluation] != saving
        ):
            message = "differs from save_strategy, though load_best_model_at_end is on"
            yield conflict(evaluation, message, "save_strategy", "load_best_model_at_end")
        elif saving == "steps" and min(saves, evaluations) >= 1 and saves % evaluations:
            message = "is not a multiple of eval_steps, though load_best_model_at_end is on"
            yield conflict("save_steps", message, "eval_steps")
