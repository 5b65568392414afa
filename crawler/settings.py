from ada_url import URL
from pydantic import BaseModel, ConfigDict, Field, field_validator


class Login(BaseModel):
    """What to send to one host that is behind a login."""

    model_config = ConfigDict(extra="forbid")

    headers: dict[str, str] = Field({}, repr=False)
    cookies: dict[str, str] = Field({}, repr=False)
    public: bool = False

    @field_validator("headers", "cookies")
    @classmethod
    def _one_line_each(cls, values: dict[str, str]) -> dict[str, str]:
        if not all((name + value).isprintable() for name, value in values.items()):
            raise ValueError("a name or value holds a line break or another control character")
        return values


class CrawlSettings(BaseModel):
    contact: str | None = Field(
        None, pattern=r"^[ -~]+$", description="A URL or e-mail address for site owners, sent in the User-Agent."
    )
    delay: float = Field(1, ge=0, le=3600, description="Seconds between requests to one host.")
    connections_per_host: int = Field(4, ge=1, le=64, description="Requests open to one host at a time.")
    connections: int = Field(100, ge=1, le=1000, description="Requests that one crawl process has open at a time.")
    timeout: float = Field(60, gt=0, le=3600, description="Seconds that one download may take.")
    proxy: str | None = Field(
        None, repr=False, pattern=r"^https?://", description="An HTTP proxy to crawl through, as a URL."
    )
    logins: dict[str, Login] = Field({}, description="Headers and cookies for hosts that are behind a login.")

    @field_validator("proxy")
    @classmethod
    def _is_address(cls, proxy: str | None) -> str | None:
        return proxy and URL(proxy).href

    @field_validator("logins")
    @classmethod
    def _by_host(cls, logins: dict[str, Login]) -> dict[str, Login]:
        return {URL(name if "://" in name else f"https://{name}").host: login for name, login in logins.items()}

    def is_private(self, host: str) -> bool:
        """Whether this host's pages are for operators only."""
        return host in self.logins and not self.logins[host].public
