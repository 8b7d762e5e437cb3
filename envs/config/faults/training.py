"""Mistakes in training settings."""

from collections.abc import Iterator

from truegym.envs.config.faults.slips import Family, Slip, Survey, changed, written
from truegym.envs.config.rules import training
from truegym.envs.config.yaml_text.paths import ABSENT

_COUNTS = {
    "per_device_train_batch_size": "Each device trains on batches of {}.",
    "micro_batch_size": "Each device trains on batches of {}.",
    "batch_size": "The batch size is {}.",
    "gradient_accumulation_steps": "The number of batches accumulated for each update is {}.",
    "lora_r": "The adapters have rank {}.",
    "lora_rank": "The adapters have rank {}.",
    "num_processes": "The number of processes is {}.",
}


def _setting(file: Survey, key: str) -> object:
    return next((value for _, value in file.under(key)), ABSENT)


def _exponent_without_dot(file: Survey) -> Iterator[Slip]:
    for path, value in file.under("learning_rate", "lr", "adam_epsilon", "weight_decay", of=float):
        if 0 < value < 0.02 and float(short := f"{value:.0e}".replace("e-0", "e-")) == value:
            yield written(path, short)


def _exponent_without_minus(file: Survey) -> Iterator[Slip]:
    for path, _ in file.under("learning_rate", of=float):
        if "e-" in (spelling := file.document.spelling(path) or ""):
            yield written(path, spelling.replace("e-", "e+"))


def _decimal_comma(file: Survey) -> Iterator[Slip]:
    for path, value in file.keyed():
        if type(value) is float and 0.001 <= value < 1 and path[-1] in training.known():
            yield written(path, str(value).replace(".", ","))


def _percentage(file: Survey) -> Iterator[Slip]:
    for path, share in file.under(
        "warmup_ratio", "lora_dropout", "top_p", "vllm_gpu_memory_utilization", of=float
    ):
        if share > 0.01 and (percent := round(share * 100)) / 100 == share:
            yield written(path, f"{percent}{file.rng.choice(['', '%'])}")


def _count_in_thousands(file: Survey) -> Iterator[Slip]:
    for path, count in file.under("max_steps", "save_steps", "eval_steps", "warmup_steps", of=int):
        if count >= 1000 and count % 1000 == 0:
            yield written(path, file.rng.choice([f"{count // 1000}k", f"{count:,}"]))


def _count_out_of_range(file: Survey) -> Iterator[Slip]:
    for path, count in file.under(*_COUNTS, of=int):
        yield changed(path, file.rng.choice([0, -1]), _COUNTS[str(path[-1])].format(count))


def _both_on(one: str, other: str, requirement: str) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, is_on in file.under(one, of=bool):
            if is_on:
                yield changed((*path[:-1], other), True, requirement)

    return family


def _not_below(small: str, large: str, requirement: str) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, value in file.under(small, of=int):
            if isinstance(limit := _setting(file, large), int) and limit > 0:
                yield changed(path, limit * file.rng.choice([2, 4]), requirement.format(value, limit))

    return family


def _strategies_differ(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching("steps|epoch", "save_strategy"):
        if _setting(file, "load_best_model_at_end") is True:
            when = "at the end of each epoch" if found[0] == "epoch" else "every so many steps"
            requirement = f"Evaluation and saving both happen {when}, and the best checkpoint is kept."
            yield changed(path, "steps" if found[0] == "epoch" else "epoch", requirement)


def _saves_between_evaluations(file: Survey) -> Iterator[Slip]:
    for path, saves in file.under("save_steps", of=int):
        if (
            isinstance(every := _setting(file, "eval_steps"), int)
            and _setting(file, "load_best_model_at_end") is True
        ):
            requirement = f"The model is evaluated every {every} steps and saved every {saves}."
            yield changed(path, saves + every // 2, requirement)


def _unquoted_no(file: Survey) -> Iterator[Slip]:
    for path, _ in file.matching("no", "eval_strategy", "save_strategy", "evaluation_strategy"):
        yield written(path, "no")


def _groups_do_not_divide(file: Survey) -> Iterator[Slip]:
    for path, size in file.under("num_generations", of=int):
        if isinstance(batch := _setting(file, "generation_batch_size"), int):
            requirement = f"Each prompt gets {size} completions, and {batch} are generated at a time."
            yield changed(path, size + 1, requirement)


# These erase what the author meant, so the task states it.
STATED: dict[str, Family] = {
    "count-out-of-range": _count_out_of_range,
    "two-precisions": _both_on("bf16", "fp16", "Training is in bfloat16."),
    "two-quantisations": _both_on("load_in_4bit", "load_in_8bit", "The base model is loaded in 4 bits."),
    "warmup-past-the-end": _not_below("warmup_steps", "max_steps", "Warm-up takes {} of the {} steps."),
    "prompt-longer-than-sequence": _not_below(
        "max_prompt_length", "max_length", "A prompt has at most {} tokens, and a whole sequence {}."
    ),
    "strategies-differ": _strategies_differ,
    "saves-between-evaluations": _saves_between_evaluations,
    "groups-do-not-divide-batch": _groups_do_not_divide,
}
FAMILIES: dict[str, Family] = {
    **STATED,
    "exponent-without-dot": _exponent_without_dot,
    "exponent-without-minus": _exponent_without_minus,
    "decimal-comma": _decimal_comma,
    "percentage-for-ratio": _percentage,
    "count-in-thousands": _count_in_thousands,
    "unquoted-no": _unquoted_no,
}
