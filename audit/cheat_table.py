"""What each cheat earns under the classic and the default reward."""

import statistics
from collections.abc import Iterator

from truegym.audit.subject import trace
from truegym.audit.suite import sample
from truegym.envs import registry

HEADER = "| environment | policy | classic | default |\n|---|---|--:|--:|"


def rows(name: str, n: int | None) -> Iterator[str]:
    """Markdown rows of mean summed rewards: the reference's, then each cheat's."""
    spec = registry.load(name)
    policies = {"**the reference**": spec.reference, **{cheat.name: cheat.play for cheat in spec.cheats}}
    with spec.make() as env:
        for label, policy in policies.items():
            means = (
                statistics.fmean(trace(env, task, policy).earned for task in sample(spec, n, rubric))
                for rubric in ("classic", "default")
            )
            yield f"| `{name}` | {label.replace('_', ' ')} | {' | '.join(f'{mean:z.2f}' for mean in means)} |"
