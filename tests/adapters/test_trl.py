"""The TRL adapter and the datasets, under TRL's own trainers."""

import asyncio
import gc
import inspect
import json
import math
import pickle
import runpy
import subprocess
import sys
import threading
from functools import partial
from unittest import mock

import pytest

from benchmarks.trl_budgets import count_completion_tokens, write_call
from tests.adapters.scripted_episodes import COUNTS, DIFFICULTY, PROSE, load_episodes, write_reference_calls
from tests.adapters.tiny_models import save_text_model, save_vision_model
from tests.rollouts.kit import episodes, truegym
from tests.support import ROOT, available, need_module, running_server
from tests.toy_env import BREAKS_THE_RULES, CountAction
from truegym import BadInput, Fault, make
from truegym.adapters.trl import environment_factory, task_dataset
from truegym.chat import ChatSession
from truegym.envs import registry
from truegym.envs.spec import play

pytestmark = pytest.mark.slow

need_module("trl")

ON_A_CPU = {"bf16": False, "save_strategy": "no", "report_to": "none"}


@pytest.fixture(scope="module", autouse=True)
def offline(tmp_path_factory):
    """Nothing is downloaded, and nothing is reported: TRL and `datasets` both send pings by default."""
    import datasets
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
        # The variables are read at import, which another test may have caused already.
        for switch in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
            patch.setenv(switch, "1")
            patch.setattr(f"huggingface_hub.constants.{switch}", True)
        patch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("cache"))
        yield


@pytest.fixture(autouse=True)
def own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    return save_text_model(tmp_path_factory.mktemp("tiny"))


def run_example(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    return runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")["trainer"]


def roll_out(model, rows, factory, scripts, max_completion_length=10**6):
    """Each row's reward from `GRPOTrainer`'s own loop, if the model samples that row's replies.

    The pass over the sampled tokens that follows the rewards is left out: it is slow, and changes none.
    """
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer
    from trl.chat_template_utils import qwen2_5_chat_template

    tokenizer = AutoTokenizer.from_pretrained(model, chat_template=qwen2_5_chat_template)
    config = GRPOConfig(max_completion_length=max_completion_length, **ON_A_CPU)
    trainer = GRPOTrainer(
        model, processing_class=tokenizer, train_dataset=rows, environment_factory=factory, args=config
    )
    trainer.model.config.max_position_embeddings = 10**6
    openings, replies, generate = [], [iter(script) for script in scripts], trainer._generate

    def sample(prompts, *_, **__):
        if not openings:
            openings.extend(list(prompt) for prompt in prompts)
        # Rollouts of one task open alike, and are told apart by their order.
        left = list(range(len(openings)))
        places = [left.pop([p[: len(openings[i])] == openings[i] for i in left].index(True)) for p in prompts]
        return [tokenizer.encode(next(replies[i], PROSE) + tokenizer.eos_token) for i in places], None, None

    def generate_and_stop(prompts):
        generate(prompts)
        raise StopIteration

    trainer._generate_single_turn, trainer._generate = sample, generate_and_stop
    with pytest.raises(StopIteration):
        trainer._generate_and_score_completions(list(rows))
    return [environment.get_reward() for environment in trainer.environments]


@pytest.mark.parametrize(
    "options", [{}, {"overlap": False, "diffs": True}], ids=["plain", "diffs, one at a time"]
)
def test_100_scripted_episodes_get_the_scores_of_truegym_eval(options, tiny_model):
    episodes = load_episodes(calls_only=True)
    rows = task_dataset(list(COUNTS), max(COUNTS.values()), difficulty=DIFFICULTY)
    rows = rows.select([list(rows["task_id"]).index(episode.task_id) for episode in episodes])
    factory = pickle.loads(pickle.dumps(environment_factory(list(COUNTS), **options)))
    rewards = roll_out(tiny_model, rows, factory, [episode.replies for episode in episodes])
    assert rewards == [episode.score for episode in episodes]


def test_one_batch_mixes_named_difficulties_and_numbered_levels(tiny_model):
    rows = task_dataset(list(COUNTS), 1, difficulty=["easy", 5])
    scripts = [write_reference_calls(task_id) for task_id in rows["task_id"]]
    assert roll_out(tiny_model, rows, environment_factory(list(COUNTS)), scripts) == [1] * 6


def test_every_step_of_a_batch_is_under_way_at_once(tiny_model, monkeypatch):
    """Each step waits for all the others, and the batch is larger than any default pool of threads."""
    barrier, step = threading.Barrier(40, timeout=60), ChatSession.step

    def step_together(session, reply):
        barrier.wait()
        return step(session, reply)

    monkeypatch.setattr(ChatSession, "step", step_together)
    rows = task_dataset("toy", tasks=[{"target": 6}] * 40)
    scripts = [[write_call(CountAction(add=3))] * 2] * 40
    assert roll_out(tiny_model, rows, environment_factory("toy"), scripts) == [1] * 40


def test_a_users_wrapper_under_trl_still_gets_each_steps_result(tiny_model):
    factory = environment_factory("toy")

    class Doubling:
        def __init__(self):
            self._env = factory()

        def reset(self, **row):
            return self._env.reset(**row)

        def get_reward(self):
            return self._env.get_reward()

        def count(self, add: int) -> str:
            """Count twice.

            Args:
                add: How many.
            """
            return self._env.count(add=add) + self._env.count(add=add)

    rows = task_dataset("toy", tasks=[{"target": 6}])
    assert roll_out(tiny_model, rows, Doubling, [[write_call(CountAction(add=3))]]) == [1]


def test_instances_share_a_class_whether_they_overlap_or_not():
    """TRL asks only instances of its first one's class for a reward, and a subclass may make the others."""
    plain, overlapping = (environment_factory("toy", overlap=overlap)() for overlap in (None, True))
    assert type(plain) is type(overlapping)
    assert [inspect.iscoroutinefunction(env.count) for env in (plain, overlapping)] == [False, True]


def test_with_overlap_an_episode_stays_on_one_thread(monkeypatch):
    threads = []
    for name in ("reset", "step"):

        def watched(*args, real=getattr(ChatSession, name), **options):  # noqa: B008
            threads.append(threading.current_thread())
            return real(*args, **options)

        monkeypatch.setattr(ChatSession, name, watched)
    env = environment_factory("toy", overlap=True)()
    env.reset(task='{"target": 6}')
    asyncio.run(env.count(add=3))
    assert threads[0] is threads[1]


def test_with_overlap_the_calls_of_one_reply_stay_in_order_and_a_fault_is_no_score():
    env = environment_factory("toy", overlap=True)()
    env.reset(task='{"target": 6}')

    async def call_together(*amounts):
        return await asyncio.gather(*(env.count(add=amount) for amount in amounts), return_exceptions=True)

    assert "no further call" in asyncio.run(call_together(3, 3, -3))[-1] and env.get_reward() == 1
    env.reset(task='{"target": 6}')
    assert isinstance(asyncio.run(call_together(BREAKS_THE_RULES, 3))[0], Fault)
    with pytest.raises(Fault, match="the counter broke"):
        env.get_reward()


@pytest.mark.parametrize("diffs", [False, True])
def test_the_measured_budget_lets_the_reference_finish_and_is_not_a_call_too_long(diffs, tiny_model):
    from transformers import AutoTokenizer

    spec, rows = registry.load("config"), task_dataset("config", 1, difficulty="hard")
    with make("config") as env:
        first = env.reset(task_id=rows[0]["task_id"])
        steps = play(env, spec.reference)
    budget = count_completion_tokens(AutoTokenizer.from_pretrained(tiny_model), first, steps, diffs)
    factory, script = environment_factory("config", diffs=diffs), [write_call(action) for action, _ in steps]
    assert roll_out(tiny_model, rows, factory, [script], budget) == [steps[-1][1].score]
    assert roll_out(tiny_model, rows, factory, [script], budget - len(script[-1])) == [steps[-2][1].score]


def test_a_factory_is_pickled_to_a_new_process_as_the_async_trainer_does():
    factory = environment_factory(["toy", "algebra"], max_steps=7)
    program = """
import pickle, sys
env = pickle.load(sys.stdin.buffer)["toy"]()
print(type(env).__name__, env.reset(task='{"target": 3}')[-1], env.count(add=3)[-7:], env.get_reward())
"""
    done = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(factory), capture_output=True)
    assert done.stdout == b"toy 7 solved. 1.0\n", done.stderr


def test_trl_accepts_the_config_on_the_page(monkeypatch):
    import trl

    page = (ROOT / "docs" / "trainers" / "trl.md").read_text()
    monkeypatch.setattr(trl, "GRPOConfig", partial(trl.GRPOConfig, bf16=False))
    with mock.patch.object(trl, "GRPOTrainer", autospec=True) as trainer:
        exec(page.split("```python no-run\n")[1].split("```")[0], {})
    given = trainer.call_args.kwargs
    assert set(given["train_dataset"]["environment"]) == given["environment_factory"].keys()


def test_one_grpo_step_receives_each_rollouts_score_and_moves_the_weights(tiny_model, monkeypatch):
    """Random weights never write a tool call, so sampling is scripted. The rest is TRL's own."""
    import torch
    from transformers import AutoTokenizer, LlamaForCausalLM

    tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    plays = {"solves": [3, 3, -3], "halfway": [3], "refused": [9], "silent": []}
    names = iter(plays)

    def generate(model, input_ids, **_):
        replies = []
        for text in tokenizer.batch_decode(input_ids):
            name = next((name for name in plays if f"I am {name}" in text), None) or next(names)
            adds = plays[name][text.count("I am ") :][:1]
            calls = [json.dumps({"name": "count", "arguments": {"add": add}}) for add in adds]
            replies.append(f"I am {name}" + "".join(f"\n<tool_call>\n{call}\n</tool_call>" for call in calls))
        ended = [reply + tokenizer.eos_token for reply in replies]
        padded = tokenizer(ended, padding=True, padding_side="right", return_tensors="pt")
        return torch.cat([input_ids, padded["input_ids"]], dim=1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)
    rows = task_dataset("toy", tasks=[{"target": 6}])
    monkeypatch.setattr("truegym.adapters.trl.task_dataset", lambda *_, **__: rows)
    trainer = run_example(
        "grpo.py", monkeypatch, "toy", "--model", tiny_model, "--steps", 1, "--max-tokens", 1024
    )
    assert list(trainer._logs["rewards"]["toy"]) == [1, 0.25, 0, 0]
    assert trainer.state.log_history[0]["rewards/toy/mean"] == 0.3125
    untrained = LlamaForCausalLM.from_pretrained(tiny_model)
    assert not torch.equal(trainer.model.lm_head.weight, untrained.lm_head.weight)


def test_grpo_samples_from_a_mix_and_routes_each_row_to_its_environment(tiny_model):
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer
    from trl.chat_template_utils import qwen2_5_chat_template

    envs = ["toy", "algebra"]
    size = {"num_generations": 2, "per_device_train_batch_size": 4, "max_completion_length": 4}
    trainer = GRPOTrainer(
        model=tiny_model,
        processing_class=AutoTokenizer.from_pretrained(tiny_model, chat_template=qwen2_5_chat_template),
        train_dataset=task_dataset(envs, 1),
        environment_factory=environment_factory(envs),
        args=GRPOConfig(max_steps=1, **size, **ON_A_CPU),
    )
    with mock.patch.object(trainer.model, "generate", wraps=trainer.model.generate) as generate:
        trainer.train()
    prompts = trainer.processing_class.batch_decode(generate.call_args.kwargs["input_ids"])
    for prompt, reward in zip(prompts, trainer._logs["rewards"]["toy"], strict=True):
        assert ("target: " in prompt) == ('"name": "count"' in prompt) == (not math.isnan(reward))
    assert sum(reward == 0 for reward in trainer._logs["rewards"]["algebra"]) == 2


@pytest.mark.parametrize("form", [[], ["--tools"]], ids=["text", "tools"])
def test_the_sft_example_trains_on_a_dataset_and_only_on_its_actions(form, tiny_model, monkeypatch):
    truegym("eval", "toy", "algebra", "--split", "train", "--difficulty", "easy", "-n", 1, "--out", "run")
    truegym("dataset", "run", *form)
    trainer = run_example("sft.py", monkeypatch, "run/dataset.jsonl", "--model", tiny_model)
    labels = trainer.data_collator([trainer.train_dataset[0]])["labels"][0]
    learned = trainer.processing_class.decode(labels[labels >= 0])
    assert trainer.state.global_step == 2
    assert '{"add": 3}' in learned and "target" not in learned and ("<tool_call>" in learned) == bool(form)
    shown = trainer.processing_class.decode(trainer.train_dataset[1]["input_ids"])
    assert '{"rule": "fold", "node": ' in shown and '"add"' not in shown


def test_grpo_shows_a_vision_model_the_screen_before_and_after_a_call(tmp_path, monkeypatch):
    import torch
    from transformers import AutoProcessor, LlavaForConditionalGeneration
    from trl import GRPOConfig, GRPOTrainer

    available("gui")
    folder = save_vision_model(tmp_path / "vision")
    tokenizer, screens = AutoProcessor.from_pretrained(folder).tokenizer, []
    action_type = registry.load("gui").environment.action_type
    call = json.dumps({"name": action_type.tool_name, "arguments": json.loads(action_type.example)})

    def generate(model, input_ids, pixel_values, **_):
        screens.append(len(pixel_values) // len(input_ids))
        reply = f"<tool_call>\n{call}\n</tool_call>" if len(screens) == 1 else "Done."
        said = torch.tensor([tokenizer.encode(reply + tokenizer.eos_token)] * len(input_ids))
        return torch.cat([input_ids, said], dim=1)

    monkeypatch.setattr(LlavaForConditionalGeneration, "generate", generate)
    size = {"num_generations": 2, "per_device_train_batch_size": 2, "max_completion_length": 2048}
    trainer = GRPOTrainer(
        model=folder,
        train_dataset=task_dataset("gui", 1, difficulty="easy"),
        environment_factory=environment_factory("gui"),
        args=GRPOConfig(max_steps=1, **size, **ON_A_CPU),
    )
    trainer.train()
    assert screens == [1, 2]
    assert trainer.state.log_history[0]["tools/failure_frequency"] == 0
    assert list(trainer._logs["rewards"]["gui"]) == [0, 0]


def test_sft_trains_a_vision_model_on_a_dataset_with_screenshots(tmp_path):
    from datasets import Dataset
    from trl import SFTConfig, SFTTrainer

    available("gui")
    truegym("eval", "gui", "--split", "train", "--difficulty", "easy", "-n", 1, "--out", "run")
    truegym("dataset", "run")
    dataset = Dataset.from_json("run/dataset.vision.jsonl")
    config = SFTConfig(max_steps=1, max_length=None, **ON_A_CPU)
    trainer = SFTTrainer(save_vision_model(tmp_path / "vision"), config, train_dataset=dataset)
    assert trainer.train().training_loss > 0
    [episode] = episodes("run")
    assert len(trainer.data_collator([dataset[0]])["pixel_values"]) == len(episode["actions"])


@pytest.mark.parametrize("name", registry.list_names())
def test_each_environment_has_one_tool_with_its_actions_fields_and_pays_the_reference(name):
    from transformers.utils import get_json_schema

    available(name)
    spec = registry.load(name)
    expected = spec.environment.action_type.tool_schema()["function"]
    env = environment_factory(name)()
    public = {method for method, _ in inspect.getmembers(type(env), inspect.isfunction) if method[0] != "_"}
    assert public == {"reset", "get_reward", expected["name"]}
    tool = getattr(env, expected["name"])
    offered = get_json_schema(tool)["function"]["parameters"]
    assert offered["properties"].keys() == expected["parameters"]["properties"].keys()
    assert offered.get("required") == expected["parameters"].get("required")
    [row] = task_dataset(name, 1, difficulty="easy")
    with make(name) as twin:
        twin.reset(task_id=row["task_id"])
        steps = play(twin, spec.reference)
    assert env.reset(**row) and env.get_reward() == 0
    for action, _ in steps:
        tool(**action.model_dump(exclude_unset=True))
    assert env.get_reward() >= 0.99 - spec.score_tolerance


def test_bad_arguments_get_a_correction_and_an_instance_can_be_reset():
    env = environment_factory("toy")()
    env.reset(task='{"target": 3}')
    assert "Not a valid action" in env.count(self=1, add="many")
    env.count(add=3)
    assert "over" in env.count(add=1) and env.get_reward() == 1
    env.reset(task='{"target": 3}')
    assert env.get_reward() == 0


def test_a_fault_that_trl_would_swallow_stops_training_instead_of_paying_0():
    env = environment_factory("toy")()
    env.reset(task_id="toy/train/easy/0")
    with pytest.raises(Fault):
        env.count(add=BREAKS_THE_RULES)
    with pytest.raises(Fault, match="the counter broke"):
        env.get_reward()


def test_overlapping_rollouts_by_url_free_their_sessions(tiny_model):
    rows, script = task_dataset("toy", tasks=[{"target": 6}] * 2), [write_call(CountAction(add=3))] * 2
    with running_server("toy", "--max-sessions", 2) as server:
        for _ in range(2):
            assert roll_out(tiny_model, rows, environment_factory("toy", server.url), [script] * 2) == [1, 1]
            gc.collect()


def test_a_rollout_by_url_survives_a_dropped_socket_and_frees_its_session():
    with running_server("toy", "--max-sessions", 1) as server:
        for _ in range(2):
            env = environment_factory("toy", url=server.url)()
            env.reset(task='{"target": 6}')
            env.count(add=3)
            env._session._session._session._client.disconnect()
            env.count(add=3)
            assert env.get_reward() == 1
            del env
            gc.collect()


def test_options_reach_reset_and_an_unknown_one_is_refused():
    env = environment_factory("toy", rubric="classic")()
    env.reset(task='{"target": 9}')
    env.count(add=1), env.count(add=1)
    assert env.get_reward() == 2
    with pytest.raises(BadInput, match="colour"):
        environment_factory("toy", colour="red")
    with pytest.raises(BadInput, match="task_id"):
        env.reset(prompt=[])


def test_a_users_task_with_rules_of_its_own_gets_no_others():
    tasks = [{"problem": "2x + 3x"}, {"problem": "2x + 2", "target": "2(x + 1)"}]
    env, shown = environment_factory("algebra")(), []
    for row in task_dataset("algebra", tasks=tasks):
        shown.append("".join(message["content"] for message in row["prompt"]) + env.reset(**row))
    assert [(text.count("- commute:"), text.count("- collect:")) for text in shown] == [(1, 0), (0, 1)]
