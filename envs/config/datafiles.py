"""The environment's data files, each read once."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import yaml

DATA = Path(__file__).parent / "data"


@cache
def load(name: str) -> Any:
    content = (DATA / name).read_bytes()
    return json.loads(content) if name.endswith(".json") else yaml.load(content, yaml.CSafeLoader)
