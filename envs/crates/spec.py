"""What `crates` offers beside its hooks: its agents, its cheats, minting, and what it needs to run."""

from truegym.core import sandbox
from truegym.core.tasks.ids import TaskId
from truegym.envs.crates import agents
from truegym.envs.crates.build import dependencies
from truegym.envs.crates.cheats import CHEATS, mutants, variants
from truegym.envs.crates.environment import CratesEnvironment
from truegym.envs.crates.minting.mint import mint
from truegym.envs.crates.source.items import read_outline
from truegym.envs.crates.source.test_code import index_tests
from truegym.envs.crates.tasks.source import TASKS
from truegym.envs.rust_common.capacity import compute_capacity
from truegym.envs.spec import EnvSpec


def _list_secrets(env: CratesEnvironment) -> list[str]:
    """List the hidden tests, and each function that the solution has and the start lacks."""
    task = env.world.task
    tests = [one for leaf in task.recipe.hidden for one in index_tests(task.crate).get(leaf, ())]
    secrets = [one.item.get_source(task.crate.files[one.path]) for one in tests]
    for path in task.crate.sources:
        functions = read_outline(source := task.original[path]).list_functions()
        secrets += [
            text for one in functions if (text := one.item.get_source(source)) not in task.start[path]
        ]
    return secrets


def _describe_content(task_id: TaskId) -> str:
    recipe = TASKS.builtin(task_id).recipe
    return repr((recipe.crate.package.name, recipe.given, recipe.damage))


SPEC = EnvSpec(
    environment=CratesEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=CHEATS,
    weak=agents.weak,
    variants=variants,
    mutants=mutants,
    secrets=_list_secrets,
    content=_describe_content,
    mint=mint,
    unavailable=lambda: dependencies.explain_unavailable() or sandbox.unavailable(),
    capacity=compute_capacity,
    sandboxed=True,
)
