"""Every package's settings, joined: from flags, then SCENTHOUND_* variables, then scenthound.toml."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from crawler.settings import CrawlSettings
from indexer.settings import IndexSettings
from operations.server_settings import ServerSettings
from preprocessor.errors import InvalidInput
from store.settings import StoreSettings

FILE = Path("scenthound.toml")


class Settings(BaseSettings, ServerSettings, IndexSettings, CrawlSettings, StoreSettings):
    model_config = SettingsConfigDict(env_prefix="SCENTHOUND_", env_ignore_empty=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """An empty `data` would be the current folder, and an empty `host` every network interface."""
        return {name: value for name, value in values.items() if not _is_blank(value)}

    def scratch(self, folder: Path) -> "Settings":
        """The same, for a throwaway collection that touches nothing of this one."""
        elsewhere = {"data": folder, "database_url": None, "engine": "whoosh", "opensearch_url": None}
        return self.model_copy(update=elsewhere)


def load_settings(**flags: object) -> Settings:
    """A flag that is None was not given. Nor was a blank value, wherever it stands."""
    try:
        sources = _read_file(FILE), EnvSettingsSource(Settings)(), flags
        given = [(name, value) for source in sources for name, value in source.items()]
        values: dict[str, Any] = {name: value for name, value in given if value is not None and not _is_blank(value)}
        settings = Settings(**values)
    except ValidationError as error:
        raise InvalidInput(f"Bad setting: {describe(error)}") from None
    except SettingsError as error:
        raise InvalidInput(f"Bad SCENTHOUND_ variable: {error}") from None
    try:
        settings.data = settings.data.expanduser().absolute()
    except RuntimeError:
        raise InvalidInput(f"Bad setting: data: {settings.data.parts[0]} is nobody's home folder") from None
    return settings


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def describe(error: ValidationError) -> str:
    """The faults in one line, without the values, which may be secret."""
    faults = []
    for fault in error.errors():
        message = "unknown name" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{'.'.join(map(str, fault['loc']))}: {message}".removeprefix(": "))
    return "; ".join(faults)


def _read_file(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InvalidInput(f"{path} is not valid TOML in UTF-8: {error}") from None
    return {name.lower().replace("-", "_").removeprefix("scenthound_"): value for name, value in table.items()}
