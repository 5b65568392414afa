"""What a crawl is asked to do. The command line and the HTTP API both fill in this one model."""

import re
from ipaddress import ip_network
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from preprocessor.errors import InvalidInput
from preprocessor.urls import typed_url

ScopeName = Literal["prefix", "host", "domain", "web"]

DEFAULT_PAGES = 10_000
DEFAULT_DEPTH = 100
MAX_COUNT = 2_000_000_000
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}  # by a unit's first letter
_INTERVAL = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*([smhdw]|(?:sec|second|min|minute|hour|day|week)s?)")


class CrawlPlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    seeds: list[str] = Field([], max_length=1_000_000, description="Addresses to start from.")
    focus: list[str] = Field([], max_length=100, description="Categories to steer toward.")
    only_matching: bool = Field(False, description="Follow other pages, but keep them out of search.")
    scope: ScopeName = "host"
    include: list[str] = Field([], max_length=1000, description="Follow only addresses that match one of these globs.")
    exclude: list[str] = Field([], max_length=1000, description="Never fetch addresses that match these globs.")
    max_pages: int = Field(DEFAULT_PAGES, ge=1, le=MAX_COUNT)
    max_pages_per_site: int | None = Field(None, ge=1, le=MAX_COUNT)
    max_depth: int = Field(DEFAULT_DEPTH, ge=0, le=MAX_COUNT, description="Links from a seed.")
    delay: float | None = Field(None, ge=0, le=3600, description="Seconds between requests to one host.")
    connections_per_host: int | None = Field(None, ge=1, le=64)
    allow_network: list[str] = Field([], max_length=1000, description="Private networks (CIDR) that may be reached.")
    refresh: bool = Field(False, description="Fetch stored pages again.")
    every: float | None = Field(None, ge=1, le=1e9, description="Refresh on a schedule: seconds, or such as `1d`.")

    @field_validator("seeds")
    @classmethod
    def _addresses(cls, seeds: list[str]) -> list[str]:
        try:
            return list(dict.fromkeys(map(typed_url, seeds)))
        except InvalidInput as error:
            raise ValueError(str(error)) from None

    @field_validator("allow_network")
    @classmethod
    def _networks(cls, networks: list[str]) -> list[str]:
        return [str(ip_network(network.strip(), strict=False)) for network in networks]

    @field_validator("every", mode="before")
    @classmethod
    def _interval(cls, every: object) -> object:
        if not isinstance(every, str):
            return every
        match = _INTERVAL.fullmatch(every.strip().lower())
        if match is None:
            raise ValueError(f"{every[:40]!r} is not an interval such as 30m, 12h, 1d or 2w")
        number, unit = match.groups()
        return float(number) * _UNIT_SECONDS[unit[0]]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.only_matching and not self.focus:
            raise ValueError("only_matching needs a category to focus on")
        self.refresh = self.refresh or self.every is not None
        return self

    def identity(self) -> str:
        """Plans that differ only in their budgets and pace share one frontier."""
        lists = self.seeds, self.focus, self.include, self.exclude
        return repr([self.scope, self.only_matching, *map(sorted, lists)])
