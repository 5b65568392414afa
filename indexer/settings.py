from typing import Literal

from pydantic import BaseModel, Field

EngineName = Literal["whoosh", "tantivy"]


class IndexSettings(BaseModel):
    engine: EngineName = Field(
        "whoosh", description="The search engine of a new collection. `scenthound reindex` moves an existing one."
    )
