"""The base of every group of settings that is read from environment variables."""

from typing import Any, Self

from pydantic import ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from truegym.core.errors import BadInput
from truegym.core.validation import describe


class EnvironmentSettings(BaseSettings):
    """Spaces around a value are dropped, and a blank variable counts as unset."""

    # Otherwise a stray `api_key` or a blank `truegym_token` would count too.
    model_config = SettingsConfigDict(frozen=True, case_sensitive=True)

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            prefix = cls.model_config["env_prefix"]
            what = f"{prefix}… setting" if prefix else "setting"
            raise BadInput(f"{what}: {describe(error, cls)}") from None

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        stripped = {name: value.strip() if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in stripped.items() if value != ""}
