"""Give a training file to the real Transformers or TRL trainer, with a tiny model, on a CPU and offline."""

import contextlib
import io
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import yaml

from tests.adapters.tiny_models import save_text_model

Trainer = Callable[[str, str], str]
"""Takes a trainer's name and a file. Returns the trainer's error, or an empty string if it trains."""

_OFFLINE = ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY")
_CLASSES = {"sft": "SFT", "dpo": "DPO", "kto": "KTO", "grpo": "GRPO", "rloo": "RLOO"}
_ROWS: dict[str, dict[str, Any]] = {
    "plain": {"input_ids": [1, 2], "labels": [1, 2]},
    "sft": {"text": "a b"},
    "kto": {"prompt": "a", "completion": " b", "label": True},
    "dpo": {"prompt": "a", "chosen": " b", "rejected": " c"},
    "grpo": {"prompt": "a"},
    "rloo": {"prompt": "a"},
}
# With these, only the argument classes run: the trainer would need a GPU, a server or another package.
_NEED_MORE = ("use_vllm", "use_peft", "fsdp", "fp16", "push_to_hub", "report_to", "use_liger_kernel")


def get_config_class(trainer: str) -> Any:
    import transformers
    import trl

    name = _CLASSES.get(trainer, trainer.title())
    return transformers.TrainingArguments if trainer == "plain" else getattr(trl, f"{name}Config")


@contextlib.contextmanager
def open_trainers() -> Iterator[Trainer]:
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, dict.fromkeys(_OFFLINE, "1")))
        # The variables are read at import, which may have happened already.
        for switch in _OFFLINE:
            stack.enter_context(mock.patch(f"huggingface_hub.constants.{switch}", True))
        stack.enter_context(mock.patch("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        model = save_text_model(f"{folder}/model")

        def run(trainer: str, text: str) -> str:
            quiet = contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO())
            with quiet[0], quiet[1], warnings.catch_warnings(action="ignore"):
                try:
                    _train(trainer, yaml.safe_load(text) | {"output_dir": f"{folder}/out"}, model)
                except (ValueError, TypeError, KeyError, NotImplementedError) as error:
                    return repr(error)
            return ""

        yield run


def _train(name: str, settings: dict[str, Any], folder: str) -> None:
    import datasets
    import transformers
    import trl
    from trl.scripts.grpo import GRPOScriptArguments

    parser = transformers.HfArgumentParser((GRPOScriptArguments, get_config_class(name), trl.ModelConfig))
    script, args, _ = parser.parse_dict(settings | {"use_cpu": True})
    transformers.integrations.get_reporting_integration_callbacks(args.report_to)
    if name not in _ROWS or any(settings.get(key) for key in _NEED_MORE):
        return

    class Stop(transformers.TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            control.should_training_stop = True

    # Half precision is slow on a CPU, and no rule of the trainers reads it.
    args.bf16, args.mixed_precision = False, "no"
    rows = datasets.Dataset.from_list([_ROWS[name]] * 16)
    train = rows.to_iterable_dataset() if script.dataset_streaming else rows
    shared = {"args": args, "train_dataset": train, "eval_dataset": rows.select([0, 1]), "callbacks": [Stop]}
    if name == "plain":
        transformers.Trainer(transformers.AutoModelForCausalLM.from_pretrained(folder), **shared).train()
        return
    if name in ("grpo", "rloo"):
        args.max_completion_length = 2
        shared["reward_funcs"] = [_reward] * len(script.reward_funcs or [""])
    getattr(trl, f"{_CLASSES[name]}Trainer")(folder, **shared).train()


def _reward(completions: list[str], **_: Any) -> list[float]:
    return [float(len(text)) for text in completions]
