"""The trainers' rules that compare settings: intervals that must line up, and batches that must divide."""

from collections.abc import Callable, Iterator
from math import lcm
from typing import Any

from truegym.envs.config.kinds import remedies, report
from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.remedies import Remedy
from truegym.envs.config.kinds.training.arguments import TRAINERS, Arguments, Fixes, split_words
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_list, get, is_number

# Transformers compares two fractions of the run after scaling them by this much.
_FRACTION_SCALE = 1_000_000
# Where the polynomial schedule ends by default.
_FINAL_RATE = 1e-7
_BY_GROUPS = ("grpo", "rloo")


def _near(*numbers: float, example: Any = None, low: float | None = None) -> dict[str, Any]:
    """A number far from all those in the conflict is junk, even if it divides."""
    return {"range": [min(numbers) / 16 if low is None else low, max(numbers) * 16], "example": example}


def _check_whole_intervals(args: Arguments) -> Iterator[Finding]:
    for action in ("logging", "eval", "save"):
        key = f"{action}_steps"
        if args.is_written(key) and args[key] > 1 and args[key] % 1 and args[f"{action}_strategy"] == "steps":
            yield report.malformed(args.given[key][0], "must be a whole number, or a fraction below 1")


def _check_strategies(args: Arguments) -> Iterator[Finding]:
    """The best checkpoint can only be loaded if every checkpoint is evaluated."""
    if not args["load_best_model_at_end"] or args["save_strategy"] in ("best", args["eval_strategy"]):
        return
    saving, is_left_out = args["save_strategy"], not args.is_written("eval_strategy")
    key = "load_best_model_at_end" if is_left_out else "eval_strategy"
    evaluating, saves = (args.find_place(name, key) for name in ("eval_strategy", "save_strategy"))

    def is_evaluated(data: list[Any]) -> bool:
        return get(data, evaluating) in ("steps", "epoch")

    changes = [
        Remedy(evaluating, remedies.is_one_of("steps", "epoch"), example=None if saving == "no" else saving),
        Remedy(saves, remedies.is_one_of("steps", "epoch", "best"), True, only_if=is_evaluated),
    ]
    # A new interval goes with a strategy that has become `steps`.
    for name, place in (("eval_steps", evaluating), ("save_steps", saves)):
        if not args.is_written(name):
            is_by_steps = _holds(place, "steps")
            changes.append(Remedy(args.find_place(name, key), _is_interval, only_if=is_by_steps))
        else:
            changes.append(Remedy(args.find_place(name, key), can_drop=True, only_if=_holds(place, "epoch")))
    # With an interval and no strategy, the author plainly meant to evaluate.
    if not (is_left_out and args.is_written("eval_steps") and saving != "no"):
        changes.append(remedies.drop(args.find_place("load_best_model_at_end", key)))
    message = (
        "needs an eval_strategy that matches save_strategy, and without one nothing is evaluated"
        if is_left_out
        else "differs from save_strategy, though load_best_model_at_end is on"
    )
    yield remedies.conflict(args.find_place(key, key), "strategies", message, *changes)


def _holds(place: Path, word: str) -> Callable[[list[Any]], bool]:
    return lambda data: bool(get(data, place) == word)


def _is_interval(value: Any) -> bool:
    return is_number(value) and value > 0


def _check_save_interval(args: Arguments) -> Iterator[Finding]:
    if not (args["load_best_model_at_end"] and args["eval_strategy"] == args["save_strategy"] == "steps"):
        return
    source = "eval_steps" if args["eval_steps"] else "logging_steps"
    saves, every = args["save_steps"], args[source]
    if not every or not saves % every or any(steps > 1 and steps % 1 for steps in (saves, every)):
        return
    if saves < 1 and every < 1 and not saves * _FRACTION_SCALE % (every * _FRACTION_SCALE):
        return
    is_mixed = (saves < 1) != (every < 1)
    relation = "must be a fraction of the run exactly if" if is_mixed else "is not a multiple of"
    subject = "" if args.is_written("save_steps") else f"save_steps, which is {saves} by default, "
    message = f"{subject}{relation} {source}{' is' * is_mixed}, since load_best_model_at_end is on"
    fixes: Fixes = {"save_steps": [_near(saves, every, example=every)], "eval_steps": [_near(saves, every)]}
    fixes |= {source: [_near(saves, every)], "load_best_model_at_end": ["drop"]}
    yield args.conflict(("save_steps", source, "load_best_model_at_end"), message, fixes)


def _check_final_rate(args: Arguments) -> Iterator[Finding]:
    key = "lr_scheduler_kwargs.lr_end"
    start, end = args["learning_rate"], args[key] if args.is_written(key) else _FINAL_RATE
    is_known = not isinstance(args["lr_scheduler_kwargs"], str)
    if args["lr_scheduler_type"] == "polynomial" and is_number(end) and end >= start and is_known:
        fixes: Fixes = {key: ["drop", {"range": [0, start]}], "learning_rate": [_near(end, start)]}
        default = f"is not above lr_end, which is {_FINAL_RATE} by default"
        message = "is not below learning_rate" if args.is_written(key) else default
        yield args.conflict([key, "learning_rate"], message, fixes)


def _count_processes(args: Arguments) -> int | None:
    """One, unless the file says otherwise. None if it shows that there are several, but not how many."""
    for key in split_words(TRAINERS["process_counts"]):
        if type(count := args[key]) is int and count > 0:
            return count
    return None if args.has_any("distributed") else 1


def _describe(processes: int) -> str:
    return "on one process" if processes == 1 else f"on {processes} processes"


def _check_generation_batch(args: Arguments) -> Iterator[Finding]:
    if args.trainer not in _BY_GROUPS or (args["generation_batch_size"] and args["steps_per_generation"]):
        return
    device, group, processes = "per_device_train_batch_size", "num_generations", _count_processes(args)
    size, count = args[device], args[group]
    if batch := args["generation_batch_size"]:
        step = size * (processes or 1)
        if batch % step:
            message = f"is not a multiple of {device}" + (f" {_describe(processes)}" if processes else "")
            whole = _near(batch, step, example=_round_up(batch, lcm(step, count)))
            fixes: Fixes = {"generation_batch_size": [whole, "drop"], device: [_near(size, low=1)]}
            yield args.conflict(["generation_batch_size"], message, fixes)
        elif batch % count:
            whole = _near(batch, count, example=_round_up(batch, lcm(step, count)))
            fixes = {"generation_batch_size": [whole, "drop"], group: [_near(count, low=2)]}
            yield args.conflict(["generation_batch_size"], f"is not a multiple of {group}", fixes)
        return
    steps = "steps_per_generation" if args["steps_per_generation"] else "gradient_accumulation_steps"
    if processes and (batch := size * processes * args[steps]) % count:
        subject = "" if args.is_written(group) else f"{group}, which is {count} by default, "
        message = f"{subject}does not divide the {batch} completions of a batch: {device} times {steps}"
        enough = _round_up(batch, lcm(size * processes, count)) // (size * processes)
        fixes = {
            steps: [_near(args[steps], count, example=enough, low=1)],
            device: [_near(size, count, low=1)],
            group: [_near(count, low=2)],
        }
        if steps != "steps_per_generation":
            fixes |= {"steps_per_generation": [_near(enough, low=1)]}
            fixes |= {"generation_batch_size": [_near(batch, count)]}
        keys = (group, device, steps, *split_words(TRAINERS["process_counts"]))
        yield args.conflict(keys, f"{message}, {_describe(processes)}", fixes)


def _round_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit


def _check_evaluation_batch(args: Arguments) -> Iterator[Finding]:
    if args.trainer not in _BY_GROUPS or args["eval_strategy"] == "no":
        return
    device, processes = "per_device_eval_batch_size", _count_processes(args)
    if args["generation_batch_size"] and not (args.is_written(device) or args.has_any("process_counts")):
        # The file fixes its batch for any number of processes, so only an error on all of them is certain.
        processes = args["generation_batch_size"] // args["per_device_train_batch_size"]
        if args["generation_batch_size"] % args["num_generations"]:
            return
    group = "num_generations_eval" if args["num_generations_eval"] else "num_generations"
    if processes and (size := args[device]) * processes % (count := args[group]):
        subject = "" if args.is_written(device) else f"{device}, which is {size} by default, "
        fixes = {device: [_near(size, count, example=count, low=1)], group: [_near(count, low=1)]}
        fixes |= {"num_generations_eval": [_near(count, low=1)]}
        message = f"{subject}is not a multiple of {group} {_describe(processes)}"
        yield args.conflict((device, group, "eval_strategy"), message, fixes)


def _check_tensor_parallelism(args: Arguments) -> Iterator[Finding]:
    key = "vllm_tensor_parallel_size"
    is_colocated = key in args.defaults and args["use_vllm"] and args["vllm_mode"] == "colocate"
    if is_colocated and (processes := _count_processes(args)) and processes % args[key]:
        fixes: Fixes = {key: ["drop", {"range": [1, processes]}], "num_processes": [_near(args[key], low=1)]}
        yield args.conflict([key], "does not divide the number of processes", fixes)


def _check_clip_bounds(args: Arguments) -> Iterator[Finding]:
    lower, upper = "vllm_importance_sampling_clip_min", "vllm_importance_sampling_clip_max"
    low, high = args[lower], args[upper]
    if args.trainer == "grpo" and is_number(low) and is_number(high) and low >= high:
        fixes: Fixes = {lower: ["drop", _near(low, low=0)], upper: ["drop", _near(low, high)]}
        yield args.conflict([lower], f"is not below {upper}", fixes)


def _check_weights(args: Arguments) -> Iterator[Finding]:
    if args.trainer == "dpo":
        key, noun, count = "loss_weights", "loss_type", len(as_list(args["loss_type"])) or 1
    elif args.trainer in _BY_GROUPS and as_list(args["reward_funcs"]):
        key, noun = "reward_weights", "reward function"
        count = len(args["reward_funcs"]) + bool(args["reward_model_name_or_path"])
    else:
        return
    if isinstance(weights := args[key], list) and len(weights) != count:
        place, other = args.given[key][0], args.find_place("loss_type", key)
        # The weights that were given must stay, as far as there is something for them to weigh.
        changes = [Remedy(place, lambda new: _keeps_weights(weights, new), can_drop=True, example=ABSENT)]
        if key == "loss_weights":
            losses = as_list(args["loss_type"]) or [args["loss_type"]]
            changes.append(Remedy(other, lambda new: all(loss in as_list(new) for loss in losses)))
        yield remedies.conflict(place, "weights", f"needs one weight for each {noun}", *changes)


def _keeps_weights(old: list[Any], new: Any) -> bool:
    if not as_list(new) or not all(map(is_number, new)):
        return False
    fewer, more = sorted((old, new), key=len)
    return all(weight in more for weight in fewer)


RULES = (
    _check_whole_intervals,
    _check_strategies,
    _check_save_interval,
    _check_final_rate,
    _check_generation_batch,
    _check_evaluation_batch,
    _check_tensor_parallelism,
    _check_clip_bounds,
    _check_weights,
)
