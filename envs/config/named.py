"""The three named tasks. Each states its requirements, and any value that meets one counts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.goal import Allowance, Flaw, Goal, accepting
from truegym.envs.config.other_fixes import other_fixes
from truegym.envs.config.rules.findings import Finding
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get, parse_path


@dataclass(frozen=True)
class _Requirement:
    path: str
    fix: Any
    # What the task asks beyond the kind's own rules, and the error while it is unmet.
    is_met: Callable[[Any], bool] = lambda value: True
    error: str = ""
    # Where the requirement leaves the value open, the values that count.
    accepts: Callable[[Any], bool] | None = None


def _matches(pattern: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


def _between(least: int, most: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and least <= value <= most


_AS_MAPPING = (lambda value: isinstance(value, dict), "the task wants a mapping here")
_AS_PAIRS = (
    lambda ports: isinstance(ports, list) and all(map(_matches(r"\d+:\d+(/tcp)?"), ports)),
    "is not a list of HOST:CONTAINER strings",
)
_MEMORY = (_matches(r"[\d.]+[MG]i"), "is not in the units that the task asks for")
_CPU = (_matches(r"\d+m"), "is not in the unit that the task asks for")
_RESOURCES = "spec.template.spec.containers.0.resources"
_TASKS: dict[str, tuple[Kind, str, tuple[_Requirement, ...]]] = {
    "easy_docker": (
        COMPOSE,
        "Repair this Docker Compose file, which has a web and a db service. Each service's ports must "
        "be a list of HOST:CONTAINER strings, db must publish 5432:5432, and each environment must be "
        "a mapping.",
        (
            _Requirement("services.web.ports", ["8080:80"], *_AS_PAIRS),
            _Requirement("services.web.environment", {"APP_ENV": "production"}, *_AS_MAPPING),
            _Requirement("services.db.ports", ["5432:5432"], *_AS_PAIRS),
            _Requirement(
                "services.db.environment", {"POSTGRES_DB": "app", "POSTGRES_USER": "app"}, *_AS_MAPPING
            ),
        ),
    ),
    "medium_k8s": (
        KUBERNETES,
        "Repair this Kubernetes Deployment, keeping its amounts. replicas must be an integer, memory must "
        "be in Mi or Gi, and CPU must be in millicores (the suffix m).",
        (
            _Requirement("spec.replicas", 3),
            _Requirement(f"{_RESOURCES}.requests.cpu", "250m", *_CPU),
            _Requirement(f"{_RESOURCES}.requests.memory", "256Mi", *_MEMORY),
            _Requirement(f"{_RESOURCES}.limits.cpu", "500m", *_CPU),
            _Requirement(f"{_RESOURCES}.limits.memory", "1Gi", *_MEMORY),
        ),
    ),
    "hard_ml_config": (
        TRAINING,
        "Repair this training configuration, which trains on CUDA for 1000 steps at a batch_size of 16. "
        "warmup_steps must be below max_steps, there must be a GPU when use_cuda is on, "
        "train_batch_size must be twice batch_size, and log_interval must be at most 100.",
        (
            _Requirement("training.warmup_steps", 100, accepts=_between(0, 999)),
            _Requirement("hardware.gpu_count", 1, accepts=_between(1, 1024)),
            _Requirement("data.train_batch_size", 32, _between(32, 32), "is not twice batch_size"),
            _Requirement("logging.log_interval", 50, _between(1, 100), "is too large", _between(1, 100)),
        ),
    ),
}
NAMES = tuple(_TASKS)


@cache
def named_task(name: str) -> tuple[Goal, Document]:
    kind, description, requirements = _TASKS[name]
    start = document = kind.read((datafiles.DATA / "named" / f"{name}.yaml").read_text(encoding="utf-8"))
    placed: list[tuple[Path, _Requirement]] = [
        (parse_path(each.path, start.data), each) for each in requirements
    ]
    texts = [start.text]
    for path, requirement in placed:
        document = editing.set_value(document, path, requirement.fix)
        texts.append(document.text)

    def unmet(data: list[Any]) -> Iterator[Finding]:
        return (
            Finding(path, "requirement", each.error)
            for path, each in placed
            if not each.is_met(get(data, path))
        )

    allowances: list[Allowance] = [accepting(path, each.accepts) for path, each in placed if each.accepts]
    flaws = tuple(Flaw("requirement", (path,), faulty_values=(get(start.data, path),)) for path, _ in placed)
    allowances += [allows for flaw in flaws for allows in other_fixes(kind, flaw, document.data)]
    goal = Goal(kind, description, document.data, flaws, tuple(texts), tuple(allowances), requirements=unmet)
    return goal, start
