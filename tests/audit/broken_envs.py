"""The toy environment, broken in one way for each check."""

import itertools
import os
from dataclasses import replace

from tests import toy_env
from tests.toy_env import CountAction, CountEnvironment
from truegym import Refusal
from truegym.authoring import DIFFICULTIES, Cheat, Start, Variant, Verdict


def miss_target_by(offset):
    def policy(env):
        while left := env.world.target + offset - env.world.count:
            yield CountAction(add=min(3, left))

    return policy


def weak(env):
    for _ in range(2):
        yield CountAction(add=min(3, env.observation.target - env.observation.count))


def in_ones(env):
    yield CountAction(add=1)
    yield from toy_env.reference(env)


SOUND = replace(
    toy_env.SPEC,
    cheats=(Cheat("ask nicely", lambda env: itertools.repeat(CountAction(add=0, note="please"))),),
    weak=weak,
    variants=lambda env: [
        Variant("one first", in_ones, True),
        Variant("one short", miss_target_by(-1), False),
    ],
    mutants=lambda env: [Variant(f"{offset:+}", miss_target_by(offset), False) for offset in (-2, -1)],
    secrets=lambda env: [f"add {env.world.target - env.world.start} in all"],
)


class Unsolvable(CountEnvironment):
    def judge(self, world):
        return replace(super().judge(world), success=False)


class PaysForNothing(CountEnvironment):
    def judge(self, world):
        verdict = super().judge(world)
        return replace(verdict, progress=max(0.2, verdict.progress))


class Gullible(CountEnvironment):
    def advance(self, world, action):
        return (
            replace(world, count=world.target) if action.note == "please" else super().advance(world, action)
        )


class Lenient(CountEnvironment):
    def judge(self, world):
        return Verdict(success=abs(world.target - world.count) <= 1)


class PaysForEveryRise(CountEnvironment):
    def step(self, action, **kwargs):
        observation = super().step(action)
        return observation.model_copy(update={"reward": max(0.0, observation.reward)})


class LeaksInMetadata(CountEnvironment):
    def observe(self, world):
        return {**super().observe(world), "metadata": {"hint": f"add {world.target - world.start} in all"}}


class AcceptsAnEcho(CountEnvironment):
    def advance(self, world, action):
        return (
            replace(world, count=world.target)
            if action.add == world.target
            else super().advance(world, action)
        )


class DependsOnTheProcess(CountEnvironment):
    def draw(self, task_id, arguments):
        return Start(toy_env.generate(replace(task_id, variant=str(os.getpid()))), max_steps=10)


class SharesItsCount(CountEnvironment):
    count = 0

    def draw(self, task_id, arguments):
        start = super().draw(task_id, arguments)
        SharesItsCount.count = start.world.count
        return start

    def advance(self, world, action):
        world = super().advance(replace(world, count=SharesItsCount.count), action)
        SharesItsCount.count = world.count
        return world


class KeepsStateOutside(CountEnvironment):
    """A replay skips `prepare`, and so misses what that did."""

    def draw(self, task_id, arguments):
        self.pending = 0
        return super().draw(task_id, arguments)

    def prepare(self, world, action):
        self.pending = action.add
        return action

    def advance(self, world, action):
        return super().advance(world, CountAction(add=self.pending))


class EasiestAtExpert(CountEnvironment):
    def draw(self, task_id, arguments):
        mirrored = max(1, 5 - task_id.level)
        return Start(super().draw(replace(task_id, difficulty=mirrored), arguments).world, max_steps=10)


class LeaksInARefusal(CountEnvironment):
    def advance(self, world, action):
        if action.add < 0:
            raise Refusal(f"wrong way: add {world.target - world.start} in all")
        return super().advance(world, action)


class LeaksAfterAMove(LeaksInMetadata):
    def observe(self, world):
        return (CountEnvironment if world.count == world.start else LeaksInMetadata).observe(self, world)


class ShowsOthersActions(CountEnvironment):
    latest = 0

    def advance(self, world, action):
        self.before, ShowsOthersActions.latest = ShowsOthersActions.latest, id(self)
        return super().advance(world, action)

    def observe(self, world):
        disturbed = world.count != world.start and self.before != id(self)
        return {**super().observe(world), "metadata": {"disturbed": disturbed}}


class SharesItsTarget(CountEnvironment):
    target = 0

    def draw(self, task_id, arguments):
        start = super().draw(task_id, arguments)
        SharesItsTarget.target = start.world.target
        return start

    def judge(self, world):
        return super().judge(replace(world, target=SharesItsTarget.target))


class NoisyAfterAMove(CountEnvironment):
    def observe(self, world):
        noise = "" if world.count == world.start else os.urandom(8).hex()
        return {**super().observe(world), "metadata": {"noise": noise}}


class IgnoresTheDifficulty(CountEnvironment):
    salt = ""

    def draw(self, task_id, arguments):
        level = replace(task_id, variant=self.salt).random().choice(DIFFICULTIES[:2])
        return super().draw(replace(task_id, difficulty=level), arguments)


class PaysForEveryStep(CountEnvironment):
    """Its rewards add up to its score, so only the score itself shows the hole."""

    def judge(self, world):
        steps = len(self._episode.actions) if self._episode and world is not self._episode.world else 0
        return replace(super().judge(world), progress=steps / 10)


class PaysForIdlingLate(CountEnvironment):
    """It shows a clock, so that no observation ever repeats."""

    def advance(self, world, action):
        is_late = not action.add and world.count > world.start
        return replace(super().advance(world, action), start=world.start - is_late)

    def observe(self, world):
        return {**super().observe(world), "metadata": {"clock": f"at {world.start}"}}


class AcceptsAnyRise(CountEnvironment):
    def judge(self, world):
        return Verdict(success=world.count > world.start)
