"""Beam search that doubles its width until it reaches the goal."""

from dataclasses import replace
from heapq import nlargest
from operator import itemgetter

from truegym.planning.history import Branch, trace
from truegym.planning.protocol import Plan, State, World


def beam_search(
    world: World[State], *, width: int = 8, max_width: int = 256, max_transitions: int = 500_000
) -> Plan[State]:
    """Plan from the world's current state, keeping the `width` states with the most reward at each depth."""
    if width < 1:
        raise ValueError(f"width must be at least 1, not {width}")
    best: Plan[State] = Plan(world.is_terminal(world.get_state()), (), (), 0.0, 0)
    transitions = 0
    while not best.solved:
        plan, dropped_any = _search(world, width, max_transitions - transitions)
        transitions += plan.transitions
        if plan.solved or plan.reward > best.reward:
            best = plan
        width *= 2
        if not dropped_any or width > max_width or transitions >= max_transitions:
            break
    return replace(best, transitions=transitions)


def _search(world: World[State], width: int, max_transitions: int) -> tuple[Plan[State], bool]:
    """Run one pass, and say whether it dropped a state. If it didn't, a wider pass can't find more."""
    start, step = world.get_state(), world.step
    beam: list[tuple[float, State, Branch[State] | None]] = [(0.0, start, None)]
    best_reward, _, best_tip = beam[0]
    visited = {start}
    transitions, dropped_any = 0, False
    for _ in range(world.horizon):
        reached: dict[State, tuple[float, State, int, Branch[State] | None]] = {}
        for path_reward, state, tip in beam:
            for action in world.legal_actions(state):
                after, reward, oob, terminal = step(action, state)
                transitions += 1
                if oob or after in visited:
                    continue
                total = path_reward + reward
                if terminal:
                    goal = Branch(tip, action, after)
                    return trace(goal, solved=True, reward=total, transitions=transitions), dropped_any
                if after not in reached or total > reached[after][0]:
                    reached[after] = (total, after, action, tip)
        dropped_any = dropped_any or len(reached) > width
        kept = nlargest(width, reached.values(), key=itemgetter(0))
        beam = [(total, after, Branch(tip, action, after)) for total, after, action, tip in kept]
        visited.update(state for _, state, _ in beam)
        if beam and beam[0][0] > best_reward:
            best_reward, _, best_tip = beam[0]
        if not beam or transitions >= max_transitions:
            break
    return trace(best_tip, solved=False, reward=best_reward, transitions=transitions), dropped_any
