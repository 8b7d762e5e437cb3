"""Check training settings: each value's type and range, misspelt keys, and contradictions."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.kinds import report
from truegym.envs.config.kinds.findings import TOO_SMALL, Finding
from truegym.envs.config.kinds.training import trainers
from truegym.envs.config.kinds.training.arguments import Arguments, Given, is_for_trainer
from truegym.envs.config.kinds.training.values import DATA, VALUE_TYPES
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, is_number

# OmegaConf, which Hydra and torchtune use, reads 3e-4 as a number, and Axolotl converts it to one.
_CONVERTS_NUMBERS = re.compile(r"^[^#\n]*(?:_component_:|_target_:|\$\{[\w.]+[}:])", re.MULTILINE)
_CONVERTING_KEYS = ("defaults", "base_model")
_MIN_LENGTH_FOR_TYPOS = 6
_EXCLUSIVE = (("fp16", "bf16"), ("load_in_8bit", "load_in_4bit"), ("fp16_full_eval", "bf16_full_eval"))
_STRATEGIES = ("no", "steps", "epoch")


def check_file(document: Document, uses_defaults: bool = False) -> Iterator[Finding]:
    """With `uses_defaults`, a file for a known trainer is checked as that trainer would check it."""
    converts = bool(_CONVERTS_NUMBERS.search(document.text))
    for number, root in enumerate(document.data):
        if not isinstance(root, dict):
            yield report.wrong_type((number,), root, ["object"])
            continue
        settings = list(_find_settings(root, (number,)))
        given = {key: (path, value) for path, key, value in settings}
        is_lenient = converts or any(key in root for key in _CONVERTING_KEYS)
        is_transformers = sum(key in given for key in DATA["signature"]) >= 2
        # The settings whose values we don't know, because they are invalid or their key is misspelt.
        doubtful: set[str] = set()
        for path, key, value in settings:
            if uses_defaults and value == -1 and _is_unused(given, key):
                continue
            if known := VALUE_TYPES.get(key):
                read = CORE(value) if is_lenient and isinstance(value, str) else value
                found = list(known.check(path, read))
                doubtful |= {key} if found or type(read) is not type(value) else set()
                yield from found
            elif is_transformers and (intended := _correct_key(key[:100])) and intended not in given:
                doubtful.add(intended)
                yield report.unknown_key(path, [intended])
        yield from _check_contradictions(given)
        if uses_defaults and is_for_trainer(given):
            yield from trainers.check_arguments(Arguments(given, doubtful))
        else:
            yield from _check_written(given, is_transformers)


def _find_settings(root: dict[str, Any], at: Path) -> Iterator[tuple[Path, str, Any]]:
    """Settings are the keys at the top level and in the usual sections."""
    for key, value in root.items():
        if isinstance(value, dict) and key in DATA["sections"]:
            yield from (((*at, key, inner), inner, item) for inner, item in value.items())
        else:
            yield (*at, key), key, value


def _is_unused(given: Given, key: str) -> bool:
    """Whether another setting makes the trainer ignore this one, which people then often set to -1."""
    if key in ("logging_steps", "eval_steps", "save_steps"):
        strategy = given.get(key.replace("steps", "strategy"))
        return strategy is not None and strategy[1] in ("no", "epoch")
    return key == "num_train_epochs" and _get_number(given, "max_steps") > 0


@lru_cache(maxsize=2048)
def _correct_key(key: str) -> str | None:
    """Other tools add keys freely, so an unknown key is an error only if it is a typo of a known one."""
    near = correct_spelling(key, VALUE_TYPES, max_typos=1) if len(key) >= _MIN_LENGTH_FOR_TYPOS else None
    # Another first letter or another number makes another setting: orpo_alpha and rpo_alpha, fp16 and fp8.
    is_typo = near and near[0] == key[0].lower() and re.findall(r"\d", key) == re.findall(r"\d", near)
    return near if is_typo else None


def _report_conflict(given: Given, key: str, message: str, *others: str, extra: bool = False) -> Finding:
    path = given[key][0]
    related = (given[other][0] if other in given else (*path[:-1], other) for other in others)
    return report.conflict(path, message, *related, extra=extra)


def _get_number(given: Given, key: str) -> float:
    return float(given[key][1]) if key in given and is_number(given[key][1]) else 0.0


def _check_contradictions(given: Given) -> Iterator[Finding]:
    values = {key: value for key, (_, value) in given.items()}
    report_conflict, get_number = partial(_report_conflict, given), partial(_get_number, given)
    for one, other in _EXCLUSIVE:
        if values.get(one) is True and values.get(other) is True:
            yield report_conflict(one, f"cannot be on together with {other}", other, extra=True)
    for small, large in (("warmup_steps", "max_steps"), ("max_prompt_length", "max_length")):
        if get_number(small) >= get_number(large) > 0:
            yield report_conflict(small, f"is not below {large}", large)
    for gpus in ("gpu_count", "num_gpus"):
        if values.get("use_cuda") is True and is_number(values.get(gpus)) and values[gpus] == 0:
            yield report_conflict(gpus, "there is no GPU, though use_cuda is on", "use_cuda")
    if get_number("num_generations") == 1:
        yield Finding(given["num_generations"][0], TOO_SMALL, "a group of one has no advantage to learn from")


def _check_written(given: Given, is_transformers: bool) -> Iterator[Finding]:
    """The trainers' rules that the written values break, whatever program supplies the others."""
    values = {key: value for key, (_, value) in given.items()}
    report_conflict, get_number = partial(_report_conflict, given), partial(_get_number, given)
    if (group_size := get_number("num_generations")) > 1 and get_number("generation_batch_size") % group_size:
        message = "is not a multiple of num_generations"
        yield report_conflict("generation_batch_size", message, "num_generations")
    if not is_transformers:
        return
    for key in ("logging_steps", "eval_steps", "save_steps"):
        if get_number(key) > 1 and get_number(key) % 1:
            yield report.malformed(given[key][0], "must be a whole number, or a fraction below 1")
    evaluation = "evaluation_strategy" if "evaluation_strategy" in given else "eval_strategy"
    has_no_interval = values.get("logging_steps") == 0 and not values.get("eval_steps")
    if values.get(evaluation) == "steps" and has_no_interval:
        yield report.missing_key(given[evaluation][0][:-1], "eval_steps")
    saving = values.get("save_strategy") or "steps"
    saves, evaluations = get_number("save_steps"), get_number("eval_steps")
    if values.get("load_best_model_at_end") is True and saving != "best" and evaluation in given:
        if values[evaluation] in _STRATEGIES and saving in _STRATEGIES and values[evaluation] != saving:
            message = "differs from save_strategy, though load_best_model_at_end is on"
            yield report_conflict(evaluation, message, "save_strategy", "load_best_model_at_end")
        elif saving == "steps" and min(saves, evaluations) >= 1 and saves % evaluations:
            message = "is not a multiple of eval_steps, though load_best_model_at_end is on"
            yield report_conflict("save_steps", message, "eval_steps")
