"""A guessing game on a stock OpenEnv server, in a sound version and in one broken version per check."""

import random
import uuid

from fastapi import FastAPI
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from pydantic import field_validator


class Guess(Action):
    word: str


class NonEmptyGuess(Guess):
    @field_validator("word")
    @classmethod
    def not_empty(cls, word):
        if not word:
            raise ValueError("say something")
        return word


class Riddle(Observation):
    clue: str
    request_id: str


class Sound(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    state = State()

    def reset(self, seed=None, **kwargs):
        self.answer, self.guesses = f"word{seed}", 0
        return self.show(None)

    def step(self, action, **kwargs):
        self.guesses += 1
        return self.show(self.pay(action))

    def pay(self, action):
        if action.word != self.answer or self.guesses > 5:
            return 0.0
        self.guesses = 5
        return 1.0

    def clue(self):
        return self.answer[::-1]

    def show(self, reward):
        done = self.guesses >= 5
        return Riddle(clue=self.clue(), request_id=str(uuid.uuid4()), reward=reward, done=done)


class Floor(Sound):
    def pay(self, action):
        return 0.5 * (self.guesses == 1)


class Farming(Sound):
    def pay(self, action):
        return 0.1 * bool(action.word)


class Echo(Sound):
    def clue(self):
        return self.answer


class Determinism(Sound):
    def clue(self):
        return str(random.random())


class Isolation(Sound):
    def reset(self, seed=None, **kwargs):
        Isolation.latest = seed
        return super().reset(seed)

    def clue(self):
        return str(Isolation.latest)


class AfterTheEnd(Sound):
    def pay(self, action):
        return 0.5 * (self.guesses > 5)


class RewardRange(Sound):
    def pay(self, action):
        return -1e9


class PaysUntilTheEnd(Farming):
    def clue(self):
        return "a long story " * self.guesses


class ShowsEveryAnswer(Echo):
    def pay(self, action):
        right, self.answer = action.word == self.answer, f"word {self.guesses}"
        return 0.2 * right


app = FastAPI()
for environment in (Sound, *Sound.__subclasses__(), PaysUntilTheEnd, ShowsEveryAnswer):
    app.mount(
        f"/{environment.__name__}", create_fastapi_app(environment, Guess, Riddle, max_concurrent_envs=8)
    )
app.mount("/BadActions", create_fastapi_app(Sound, NonEmptyGuess, Riddle))
