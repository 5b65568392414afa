from ipaddress import ip_network
from typing import Annotated

from pydantic import BaseModel, Field, field_validator
from pydantic_settings import NoDecode

from preprocessor.urls import normalize, origin_of


class ServerSettings(BaseModel):
    host: str = Field("127.0.0.1", description="The address that `serve` listens on.")
    port: int = Field(8000, ge=0, le=65535, description="The port that `serve` listens on.")
    token: str | None = Field(
        None, repr=False, description="The operator's token. By default, one is made and kept in the collection."
    )
    public_url: str | None = Field(
        None, description="The address that visitors use behind a reverse proxy, with its path prefix if it has one."
    )
    trusted_proxies: Annotated[list[str], NoDecode] = Field(
        ["127.0.0.1", "::1"], description="Addresses or networks whose X-Forwarded-For and -Proto are believed."
    )
    cors_origins: Annotated[list[str], NoDecode] = Field(
        [], description="Origins whose scripts may call the API, or `*` for all."
    )
    rate_limit: int = Field(600, ge=0, description="Requests a minute from one visitor; 0 for no limit.")
    access_log: bool = Field(False, description="Log every request, and not only changes, refusals and faults.")

    @field_validator("trusted_proxies", "cors_origins", mode="before")
    @classmethod
    def _split(cls, given: object) -> object:
        return given.replace(",", " ").split() if isinstance(given, str) else given

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, proxies: list[str]) -> list[str]:
        return [str(ip_network(proxy, strict=False)) for proxy in proxies]

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, origins: list[str]) -> list[str]:
        return [origin if origin == "*" else origin_of(_address(origin)) for origin in origins]

    @field_validator("public_url")
    @classmethod
    def _base(cls, url: str | None) -> str | None:
        return url and _address(url).rstrip("/")

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        if token is not None and not (token.isascii() and token.strip().isprintable()):
            raise ValueError("it must be one line of ASCII characters")
        return token and token.strip()

    @property
    def path_prefix(self) -> str:
        return self.public_url.removeprefix(origin_of(f"{self.public_url}/")) if self.public_url else ""


def _address(text: str) -> str:
    url = normalize(text)
    if url is None or "?" in url:
        raise ValueError("an address is like https://example.org, with no query")
    return url
