from typing import Literal

from pydantic import BaseModel, Field


class IndexSettings(BaseModel):
    engine: Literal["whoosh"] = Field("whoosh", description="The search engine of a new collection.")
