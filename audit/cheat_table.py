"""A Markdown table of what each cheat earns under the classic and the default reward."""

import statistics
from collections.abc import Iterator

from truegym.audit.audited_env import record_trace
from truegym.audit.sampling import sample_tasks
from truegym.envs import registry


def build_lines(names: list[str], n: int | None) -> Iterator[str]:
    """The header, then the mean total reward of each reference and cheat, on the tasks where it acts."""
    yield "| environment | policy | classic | default |\n|---|---|--:|--:|"
    for name in names:
        spec = registry.load(name)
        policies = {"**the reference**": spec.reference, **{cheat.name: cheat.play for cheat in spec.cheats}}
        samples = [sample_tasks(spec, n, rubric) for rubric in ("classic", "default")]
        with spec.make() as env:
            for label, policy in policies.items():
                played = [[record_trace(env, task, policy) for task in tasks] for tasks in samples]
                rewards = [[trace.total_reward for trace in traces if trace.actions] for traces in played]
                # A 0 would claim that the cheat was tried.
                if all(rewards):
                    classic, default = map(statistics.fmean, rewards)
                    yield f"| `{name}` | {label.replace('_', ' ')} | {classic:z.2f} | {default:z.2f} |"
