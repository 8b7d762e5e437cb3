"""Fine-tune a small model on successful episodes, with TRL's SFTTrainer. It runs on a CPU.

truegym eval algebra --split train --difficulty easy -n 64 --out runs/teacher
truegym dataset runs/teacher
python examples/sft.py runs/teacher/dataset.jsonl
"""

import argparse
import os

# TRL reports each trainer that it makes to the Hub. This variable is read at import.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer
from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("dataset", help="a file that `truegym dataset` wrote")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--top-layers", type=int, default=12, help="train only the top N layers; 0 for all")
parser.add_argument("--out", default="runs/sft")
args = parser.parse_args()

dataset = Dataset.from_json(args.dataset)
tokenizer = AutoTokenizer.from_pretrained(args.model)
if "tools" in dataset.column_names and not supports_tool_calling(tokenizer):
    tokenizer.chat_template = qwen2_5_chat_template  # SmolLM2's template silently drops tool calls

model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
if args.top_layers:
    model.requires_grad_(False)
    model.model.layers[-args.top_layers :].requires_grad_(True)

trainer = SFTTrainer(
    model=model,
    processing_class=tokenizer,
    train_dataset=dataset,
    args=SFTConfig(
        output_dir=args.out,
        assistant_only_loss=True,
        max_length=None,
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=3e-4,
        warmup_steps=5,
        bf16=torch.cuda.is_available(),
        activation_checkpointing=False,
        save_strategy="no",
        report_to="none",
    ),
)
trainer.train()
trainer.save_model()
