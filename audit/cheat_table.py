"""A Markdown table of what each cheat earns under the classic and the default reward."""

import statistics
from collections.abc import Iterator

from truegym.audit.audited_env import record_trace
from truegym.audit.sampling import sample_tasks
from truegym.envs import registry


def build_lines(names: list[str], n: int | None) -> Iterator[str]:
    """The header, then the mean total reward of each environment's reference and of each of its cheats."""
    yield "| environment | policy | classic | default |\n|---|---|--:|--:|"
    for name in names:
        spec = registry.load(name)
        policies = {"**the reference**": spec.reference, **{cheat.name: cheat.play for cheat in spec.cheats}}
        samples = [sample_tasks(spec, n, rubric) for rubric in ("classic", "default")]
        with spec.make() as env:
            for label, policy in policies.items():
                classic, default = (
                    statistics.fmean(record_trace(env, task, policy).total_reward for task in tasks)
                    for tasks in samples
                )
                yield f"| `{name}` | {label.replace('_', ' ')} | {classic:z.2f} | {default:z.2f} |"
