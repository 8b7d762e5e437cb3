"""The rollout under verl and slime: its limits and its faults, on a real server."""

import asyncio
import threading

import httpx
import pytest

from tests.adapters.scripted_episodes import write_reference_calls
from tests.adapters.scripted_sampler import spell
from tests.adapters.token_trainers import make_tokenizer
from tests.support import need_module, running_server
from tests.toy_env import BREAKS_THE_RULES
from truegym import BadInput, Fault
from truegym.adapters.token_rollout import Sampled, Settings, play
from truegym.client import PoolError

need_module("trl")
pytestmark = pytest.mark.slow

ROW = {"environment": "toy", "task": '{"target": 6}', "seed": 0}
ADD = '{"add": 3}'


@pytest.fixture(scope="module")
def server():
    with running_server("toy", "config", "algebra") as server:
        yield server


@pytest.fixture
def run(server):
    """Plays replies, each a text or a sampler. No lease may be left, however the rollout ends."""

    def run(*replies, budget=10_000, row=ROW, tokenizer=None, **settings):
        script, tokenizer = iter(replies), tokenizer or make_tokenizer()

        async def sample(ids, limit):
            if callable(reply := next(script)):
                return await reply(limit)
            sampled = [*spell(tokenizer, reply), tokenizer.eos_token_id][:limit]
            return Sampled(sampled, [-1.0] * len(sampled))

        config = Settings(url=server.url, **settings)
        return asyncio.run(play(config, row, tokenizer, {}, sample, lambda prompt_length: budget))

    yield run
    assert httpx.get(f"{server.url}/toy/pool/status").json()["pool"]["leases"] == 0


def returning(sampled):
    return lambda limit: asyncio.sleep(0, sampled)


@pytest.mark.parametrize(
    "task_id", ["config/test/5/0/compose", "config/test/5/0/kubernetes", "algebra/test/5/0"]
)
def test_a_numbered_level_is_played_to_its_end(run, task_id):
    row = {"environment": task_id.split("/")[0], "task_id": task_id}
    rollout = run(*write_reference_calls(task_id), row=row, budget=10**6, diffs=True)
    assert (rollout.score, rollout.success, rollout.truncated) == (1, True, False)


def test_the_budget_ends_an_episode_with_its_current_score(run):
    whole = run(ADD, ADD)
    assert (whole.score, whole.success, whole.truncated) == (1, True, False)
    size, first = len(whole.response_ids), len(ADD) + 1
    halfway = run(ADD, "a", "b", "c").score
    assert 0 < halfway < 1
    # The second observation begins at `first`, and the second reply at `size - first`.
    for budget, length, score in [
        (first - 1, first - 1, 0),
        (first, first, halfway),
        (size - first, first, halfway),
        (size - first + 1, size - first + 1, halfway),
        (size - 1, size - 1, halfway),
        (size, size, 1),
    ]:
        rollout = run(ADD, ADD, budget=budget)
        assert rollout.response_ids == whole.response_ids[:length]
        assert (rollout.score, rollout.truncated, rollout.loss_mask[-1]) == (score, budget < size, 1)


def test_a_reply_that_was_cut_off_is_not_run_and_the_model_is_told(run):
    rollout = run(ADD + " and then", ADD, ADD, max_reply_tokens=len(ADD) + 1)
    assert (len(rollout.turns), rollout.score) == (3, 1)
    assert "cut off" in make_tokenizer().decode(rollout.turns[1][0])


@pytest.mark.parametrize(("hit_limit", "turns"), [(None, 3), (True, 3), (False, 2)])
def test_a_reply_without_a_stop_token_is_run_only_if_the_engine_says_that_it_ended(run, hit_limit, turns):
    rollout = run(returning(Sampled(spell(make_tokenizer(), ADD), None, hit_limit)), ADD, ADD)
    assert (len(rollout.turns), rollout.log_probs) == (turns, None)


def test_a_fault_in_the_environment_is_an_error(run):
    with pytest.raises(PoolError, match="the counter broke"):
        run(ADD, f'{{"add": {BREAKS_THE_RULES}}}')


@pytest.mark.parametrize("sampled", [Sampled([], []), Sampled([1, 2], [-1.0]), Sampled([1] * 21, None)])
def test_an_engine_that_answers_wrongly_is_a_fault(run, sampled):
    with pytest.raises(Fault, match="inference engine"):
        run(returning(sampled), max_reply_tokens=20)


def test_a_cancelled_rollout_closes_its_lease(run):
    async def cancel(limit):
        asyncio.current_task().cancel()
        await asyncio.Event().wait()

    with pytest.raises(asyncio.CancelledError):
        run(ADD, cancel)


def test_the_tokenizer_never_runs_on_the_event_loop(run, monkeypatch):
    tokenizer, threads = make_tokenizer(), set()
    for name in ("apply_chat_template", "encode", "decode"):

        def watched(*args, real=getattr(tokenizer, name), **options):  # noqa: B008
            threads.add(threading.current_thread())
            return real(*args, **options)

        monkeypatch.setattr(tokenizer, name, watched)
    run(ADD, ADD, tokenizer=tokenizer)
    assert threads and threading.current_thread() not in threads


@pytest.mark.parametrize(
    ("template", "tools", "asks"), [("qwen3", None, True), ("qwen3", False, False), ("smollm2", None, False)]
)
def test_the_prompt_asks_for_tool_calls_only_if_it_can_show_the_tool(run, template, tools, asks):
    tokenizer = make_tokenizer(template)
    prompt = tokenizer.decode(run(ADD, ADD, tokenizer=tokenizer, tools=tools).prompt_ids)
    assert ("calling the count tool" in prompt) == ("<tools>" in prompt) == asks


def test_reset_arguments_apply_to_every_row(run):
    rollout = run(ADD, arguments={"max_steps": 1})
    assert (len(rollout.turns), rollout.success, rollout.truncated) == (1, False, False)


def test_mistakes_in_the_set_up_are_named(run):
    with pytest.raises(BadInput, match="chat template has no tools"):
        run(tokenizer=make_tokenizer("smollm2"), tools=True)
    with pytest.raises(BadInput, match=r"extra_info.*environment: Field required"):
        run(row={"index": 0})
    with pytest.raises(BadInput, match="needs a task_id"):
        run(row={"environment": "toy"})
    with pytest.raises(BadInput, match="leaves no room"):
        run(budget=0)
