"""Load the environment's data files, each only once."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parent


@cache
def load(name: str) -> Any:
    content = (ROOT / name).read_bytes()
    return json.loads(content) if name.endswith(".json") else yaml.load(content, yaml.CSafeLoader)
