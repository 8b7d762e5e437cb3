"""The bugs that can be injected into training settings."""

from collections.abc import Iterator

from truegym.envs.config.kinds import common_bugs, mutate
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.kinds.training.values import VALUE_TYPES
from truegym.envs.config.yaml_text.paths import ABSENT

_RATIOS = ("warmup_ratio", "lora_dropout", "top_p", "vllm_gpu_memory_utilization")
_COUNTS = {
    "per_device_train_batch_size": "Each device trains on batches of {}.",
    "micro_batch_size": "Each device trains on batches of {}.",
    "batch_size": "The batch size is {}.",
    "gradient_accumulation_steps": "The number of batches accumulated for each update is {}.",
    "lora_r": "The adapters have rank {}.",
    "lora_rank": "The adapters have rank {}.",
    "num_processes": "The number of processes is {}.",
}


def _get_setting(file: FileIndex, key: str) -> object:
    return next((value for _, value in file.find_under(key)), ABSENT)


def _inject_exponent_without_dot(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_under("learning_rate", "lr", "adam_epsilon", "weight_decay", of=float):
        if 0 < value < 0.02 and float(short := f"{value:.0e}".replace("e-0", "e-")) == value:
            yield mutate.set_raw(path, short)


def _inject_exponent_without_minus(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_under("learning_rate", of=float):
        if "e-" in (spelling := file.document.get_spelling(path) or ""):
            yield mutate.set_raw(path, spelling.replace("e-", "e+"))


def _inject_decimal_comma(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_keyed():
        if type(value) is float and 0.001 <= value < 1 and path[-1] in VALUE_TYPES:
            yield mutate.set_raw(path, str(value).replace(".", ","))


def _inject_percentage(file: FileIndex) -> Iterator[Mutation]:
    for path, share in file.find_under(*_RATIOS, of=float):
        if share > 0.01 and (percent := round(share * 100)) / 100 == share:
            yield mutate.set_raw(path, f"{percent}{file.rng.choice(['', '%'])}")


def _inject_count_in_thousands(file: FileIndex) -> Iterator[Mutation]:
    for path, count in file.find_under("max_steps", "save_steps", "eval_steps", "warmup_steps", of=int):
        if count >= 1000 and count % 1000 == 0:
            yield mutate.set_raw(path, file.rng.choice([f"{count // 1000}k", f"{count:,}"]))


def _inject_count_out_of_range(file: FileIndex) -> Iterator[Mutation]:
    for path, count in file.find_under(*_COUNTS, of=int):
        yield mutate.set_value(path, file.rng.choice([0, -1]), _COUNTS[str(path[-1])].format(count))


def _turn_both_on(one: str, other: str, requirement: str) -> Injector:
    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, is_on in file.find_under(one, of=bool):
            if is_on:
                yield mutate.set_value((*path[:-1], other), True, requirement)

    return inject


def _exceed_limit(small: str, large: str, requirement: str) -> Injector:
    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, value in file.find_under(small, of=int):
            if isinstance(limit := _get_setting(file, large), int) and limit > 0:
                too_large = limit * file.rng.choice([2, 4])
                yield mutate.set_value(path, too_large, requirement.format(value, limit))

    return inject


def _inject_strategies_differ(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches("steps|epoch", "save_strategy"):
        if _get_setting(file, "load_best_model_at_end") is True:
            when = "at the end of each epoch" if found[0] == "epoch" else "every so many steps"
            requirement = f"Evaluation and saving both happen {when}, and the best checkpoint is kept."
            yield mutate.set_value(path, "steps" if found[0] == "epoch" else "epoch", requirement)


def _inject_saves_between_evaluations(file: FileIndex) -> Iterator[Mutation]:
    for path, saves in file.find_under("save_steps", of=int):
        every = _get_setting(file, "eval_steps")
        if isinstance(every, int) and _get_setting(file, "load_best_model_at_end") is True:
            requirement = f"The model is evaluated every {every} steps and saved every {saves}."
            yield mutate.set_value(path, saves + every // 2, requirement)


def _inject_groups_do_not_divide(file: FileIndex) -> Iterator[Mutation]:
    for path, size in file.find_under("num_generations", of=int):
        if isinstance(batch := _get_setting(file, "generation_batch_size"), int):
            requirement = f"Each prompt gets {size} completions, and {batch} are generated at a time."
            yield mutate.set_value(path, size + 1, requirement)


STATED_BUGS: dict[str, Injector] = {
    "count-out-of-range": _inject_count_out_of_range,
    "two-precisions": _turn_both_on("bf16", "fp16", "Training is in bfloat16."),
    "two-quantisations": _turn_both_on("load_in_4bit", "load_in_8bit", "The base model is loaded in 4 bits."),
    "warmup-past-the-end": _exceed_limit("warmup_steps", "max_steps", "Warm-up takes {} of the {} steps."),
    "prompt-longer-than-sequence": _exceed_limit(
        "max_prompt_length", "max_length", "A prompt has at most {} tokens, and a whole sequence {}."
    ),
    "strategies-differ": _inject_strategies_differ,
    "saves-between-evaluations": _inject_saves_between_evaluations,
    "groups-do-not-divide-batch": _inject_groups_do_not_divide,
}
BUGS: dict[str, Injector] = {
    **common_bugs.KEY_BUGS,
    **common_bugs.CHOICE_BUGS,
    **common_bugs.make_quote_bugs(),
    **STATED_BUGS,
    "exponent-without-dot": _inject_exponent_without_dot,
    "exponent-without-minus": _inject_exponent_without_minus,
    "decimal-comma": _inject_decimal_comma,
    "percentage-for-ratio": _inject_percentage,
    "count-in-thousands": _inject_count_in_thousands,
    "unquoted-no": mutate.reformat("eval_strategy save_strategy evaluation_strategy", "no", "no", raw=True),
}
