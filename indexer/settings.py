from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, field_validator

EngineName = Literal["whoosh", "tantivy", "opensearch"]


class IndexSettings(BaseModel):
    engine: EngineName = Field(
        "whoosh", description="The search engine of a new collection. `scenthound reindex` moves an existing one."
    )
    opensearch_url: str | None = Field(None, repr=False, description="OpenSearch's address, like https://HOST:9200.")
    opensearch_user: str | None = Field(None, description="The user to sign in to OpenSearch as.")
    opensearch_password: str | None = Field(None, repr=False, description="That user's password.")
    opensearch_ca_file: Path | None = Field(
        None, description="A PEM file of the authorities to trust for OpenSearch. By default, the public ones."
    )
    opensearch_shards: int = Field(1, ge=1, le=1024, description="The shards of each new OpenSearch index.")
    opensearch_replicas: int = Field(
        1, ge=0, le=100, description="The replicas of each shard of a new index, as far as there are nodes for them."
    )

    @field_validator("opensearch_url")
    @classmethod
    def _an_address(cls, url: str | None) -> str | None:
        if url is not None and not _is_address(url):
            raise ValueError("an address is like https://HOST:9200")
        return url


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:  # its message may quote a part of the password
        return False
