"""SmolLM2-135M on `algebra`'s easy test tasks, before and after examples/sft.py on reference episodes.

It needs the `trl` extra, the `gguf` package, and llama.cpp's `llama-server` on PATH. Everything uses one
thread. Runs, models and the report are kept under runs/finetune, and a second call resumes.
"""

import contextlib
import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.harness import Figure
from tests.support import ROOT, TRUEGYM, eventually
from truegym.rollouts.analysis.statistics import Estimate
from truegym.rollouts.analysis.summary import RunSummary, compare
from truegym.rollouts.store.run_folder import RunFolder

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER = Path(os.environ.get("FINETUNE_FOLDER", "runs/finetune"))
# These have the shortest prompts of any environment. The reference takes two to four steps on these tasks.
TASKS = ["algebra", "--difficulty", "easy", "--max-steps", "4"]
TRAINING_EPISODES = 64
TEST = ["-n", "30", "--seed", "0"]
# Under a JSON schema even the untrained model gives actions, so the comparison is not about format.
MODEL_FLAGS = [
    "--mode",
    "schema",
    "--temperature",
    "0",
    "--max-tokens",
    "64",
    "--score-cut-off",
    "--timeout",
    "900",
]
PORT = 18135
VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "API_KEY": "none",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Without these, glibc returns each large tensor to the kernel, and a fifth of the time is page faults.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(2**33),
}


def measure() -> Iterator[Figure]:
    from huggingface_hub import snapshot_download

    base = Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.txt"]))
    teacher, tuned = FOLDER / "teacher", FOLDER / "model"
    truegym("eval", *TASKS, "--split", "train", "-n", TRAINING_EPISODES, "--out", teacher)
    truegym("dataset", teacher)
    if not (tuned / "model.safetensors").exists():
        start = read_child_cpu_seconds()
        run(sys.executable, ROOT / "examples/sft.py", teacher / "dataset.jsonl", "--out", tuned)
        yield Figure("CPU minutes of fine-tuning", (read_child_cpu_seconds() - start) / 60)
    for name, weights in {"before": base, "after": tuned}.items():
        write_gguf(weights, base, FOLDER / f"{name}.gguf")
        with run_llama_server(FOLDER / f"{name}.gguf") as url:
            where = ["--model", name, "--base-url", url, "--concurrency", "1", "--out", FOLDER / name]
            truegym("eval", *TASKS, *TEST, *MODEL_FLAGS, *where)
    truegym("eval", *TASKS, *TEST, "--agent", "random", "--out", FOLDER / "random")
    names = ["before", "after", "random"]
    truegym("report", *(FOLDER / name for name in names), "--out", FOLDER / "report.html")
    summaries = {name: RunSummary(RunFolder(FOLDER / name)) for name in names}
    for name, summary in summaries.items():
        [row] = summary.build_rows()
        yield to_figure(f"success, {name}", row.success)
        yield to_figure(f"score, {name}", row.score)
    for baseline in ("before", "random"):
        [difference] = compare(summaries[baseline], summaries["after"])
        yield to_figure(f"success, after minus {baseline}, paired", difference.success)
        yield to_figure(f"score, after minus {baseline}, paired", difference.score)
    yield Figure("CPU minutes in all", read_child_cpu_seconds() / 60)


def to_figure(name: str, estimate: Estimate) -> Figure:
    return Figure(name, estimate.mean, f"95% interval {estimate.low:.3f} to {estimate.high:.3f}")


def run(*command: object) -> None:
    environment = {**os.environ, **VARIABLES}
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr, env=environment)


def truegym(*arguments: object) -> None:
    run(*TRUEGYM, *arguments)


def read_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextlib.contextmanager
def run_llama_server(model: Path) -> Iterator[str]:
    """The port is fixed, since a run resumes only with the same endpoint address."""
    url = f"http://127.0.0.1:{PORT}"
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", str(PORT), "-t", "1", "-np", "1"]
    with model.with_suffix(".log").open("w") as log, subprocess.Popen(command, stderr=log) as server:

        def is_ready() -> bool:
            assert server.poll() is None, f"llama-server exited; see {log.name}"
            with contextlib.suppress(httpx.TransportError):
                return httpx.get(f"{url}/health").is_success
            return False

        try:
            eventually(is_ready, 600)
            yield f"{url}/v1"
        finally:
            server.terminate()


def write_gguf(weights: Path, base: Path, out: Path) -> None:
    """Convert a SmolLM2 checkpoint to 8-bit GGUF, with the base model's shape and tokenizer."""
    import gguf
    from safetensors.torch import load_file

    config = json.loads((base / "config.json").read_text())
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((base / "tokenizer.json").read_text())
    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types([gguf.TokenType["CONTROL" if t in special else "NORMAL"] for t in vocabulary])
    gguf.SpecialVocab(base, load_merges=True).add_to_gguf(writer)
    writer.add_add_bos_token(False)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in load_file(weights / "model.safetensors").items():
        values = tensor.float().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Transformers rotates the two halves of a head together; llama.cpp rotates neighbours.
            values = (
                values.reshape(-1, 2, head_size // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            )
        kind = gguf.GGMLQuantizationType["Q8_0" if values.ndim == 2 else "F32"]
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
