"""Check a file as Transformers' and TRL's trainers check their arguments: keys, choices and rules."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.kinds import remedies, report
from truegym.envs.config.kinds.findings import Category, Finding, quote
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.remedies import Remedy
from truegym.envs.config.kinds.training import arithmetic
from truegym.envs.config.kinds.training.arguments import TRAINERS, Arguments, Unknown, split_words
from truegym.envs.config.kinds.training.values import GROUPS
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, get, is_number

# These take several words in one string.
_WORD_LISTS = ("debug", "fsdp")
_KNOWN_KEYS = set(GROUPS).union(*TRAINERS["removed"].values(), split_words(TRAINERS["common_keys"]))


def check_arguments(args: Arguments) -> list[Finding]:
    found = [*_check_removed_keys(args), *_check_choices(args)]
    table = (partial(_check_rule, rule) for rule in datafiles.load("kinds/training/rules.yaml"))
    checks: list[Callable[[Arguments], Iterator[Finding]]]
    checks = [_check_accelerator_keys, _check_scheduler_keys, _check_adapters, *table, *arithmetic.RULES]
    for check in checks:
        with suppress(Unknown):
            found += check(args)
    return found


def _check_removed_keys(args: Arguments) -> Iterator[Finding]:
    removed = dict(TRAINERS["removed"]["always"])
    if not (args.has_any("wrappers") or args.trainer == "other" or args.given.keys() - _KNOWN_KEYS):
        removed |= TRAINERS["removed"]["unless_wrapped"]
        removed |= TRAINERS["removed"]["if_recent"] if args.has_any("recent") else {}
    for key, (path, value) in args.given.items():
        if key not in removed:
            continue
        successor, new_value = removed[key] if isinstance(removed[key], list) else (removed[key], value)
        message = f"{quote(key)} has been removed" + (f" in favour of {successor}" if successor else "")
        changes = [remedies.drop(path)]
        if successor:
            place, is_taken = args.find_place(successor, key), args.is_written(successor)
            args.doubtful |= set() if is_taken else {successor.partition(".")[0]}
            if not (is_taken or remedies.is_off(value)):
                category = Category("removed-key", partial(_move_to_successor, place, new_value))
                yield Finding(path, category, message, related=(place,))
                continue
            # The old key adds nothing, or rivals the new one. Either may have the value that was meant.
            if new_value is value or value:
                changes.append(Remedy(place, remedies.is_one_of(new_value)))
        yield remedies.conflict(path, "removed", message, *changes)


def _move_to_successor(
    place: Path, value: Any, kind: Kind, document: Document, finding: Finding
) -> Iterator[Document]:
    if place[:-1] != finding.path[:-1] or get(document.data, place) is not ABSENT:
        yield editing.delete(editing.set_value(document, place, value), finding.path)
        return
    renamed = reshaping.rename(document, finding.path, str(place[-1]))
    yield renamed if get(renamed.data, place) == value else editing.set_value(renamed, place, value)


def _check_choices(args: Arguments) -> Iterator[Finding]:
    for key, words in args.choices.items():
        if key not in args.given or key in args.doubtful:
            continue
        (path, value), choices = args.given[key], split_words(words)
        is_list = isinstance(value, list)
        for at, item in (
            (((*path, at), item) for at, item in enumerate(value)) if is_list else [(path, value)]
        ):
            if not isinstance(item, str) or "$" in item or item == "???":
                continue
            for word in item.split() if key in _WORD_LISTS else [item]:
                if word not in choices:
                    args.doubtful.add(key)
                    yield report.wrong_choice(at, word, choices)


def _check_accelerator_keys(args: Arguments) -> Iterator[Finding]:
    known = split_words(TRAINERS["accelerator_keys"])
    for key in (given := as_dict(args["accelerator_config"])):
        if key not in known:
            yield report.unknown_key((*args.given["accelerator_config"][0], key), set(known) - given.keys())


def _check_scheduler_keys(args: Arguments) -> Iterator[Finding]:
    name, schedules = "lr_scheduler_kwargs", TRAINERS["scheduler_keys"]
    known = split_words(schedules.get(str(args["lr_scheduler_type"]), ""))
    for key in (given := as_dict(args[name])) if known else ():
        if key in known:
            continue
        path, message = (*args.given[name][0], key), "is not an argument of this lr_scheduler_type"
        if fitting := [schedule for schedule, keys in schedules.items() if key in split_words(keys)]:
            schedule = args.find_place("lr_scheduler_type", name)
            other = Remedy(schedule, remedies.is_one_of(*fitting), example=fitting[0])
            yield remedies.conflict(path, "schedule", message, other, remedies.drop(path))
        else:
            args.doubtful.add(name)
            yield replace(report.unknown_key(path, set(known) - given.keys()), message=message)


def _check_adapters(args: Arguments) -> Iterator[Finding]:
    key = "lora_target_modules"
    modules = as_list(args[key])
    if args.trainer in ("sft", "dpo", "kto", "grpo", "rloo") and args["use_peft"] and "lm_head" in modules:
        path, rest = args.given[key][0], [module for module in modules if module != "lm_head"]
        saved = [*as_list(args["lora_modules_to_save"]), "lm_head"]
        yield remedies.conflict(
            path,
            "head",
            "an adapter on lm_head would never be trained",
            Remedy(path, remedies.is_one_of(rest), can_drop=not rest, example=rest or ABSENT),
            Remedy(args.find_place("lora_modules_to_save", key), remedies.is_one_of(saved)),
        )


def _check_rule(rule: dict[str, Any], args: Arguments) -> Iterator[Finding]:
    is_its_trainer = args.trainer in split_words(rule.get("trainers", args.trainer))
    applies = is_its_trainer and (not rule.get("recent") or args.has_any("recent"))
    if applies and all(_is_met(condition, args[key]) for key, condition in rule["if"].items()):
        yield args.conflict(rule["if"], rule["error"], rule["fixes"])


def _is_met(condition: Any, value: Any) -> bool:
    """rules.yaml explains the conditions. A list of values meets one if any of them does."""
    match condition:
        case bool():
            return bool(value) is condition
        case list():
            return any(_is_met(one, value) for one in condition)
        case {"not": opposite}:
            return not _is_met(opposite, value)
        case {"is": exact}:
            return value is exact
        case {"above": bound}:
            return is_number(value) and value > bound
        case {"below": bound}:
            return is_number(value) and value < bound
        case {"contains": part}:
            return part in str(value)
    return condition in (as_list(value) or [value])
