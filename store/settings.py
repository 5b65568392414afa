from pathlib import Path

from pydantic import BaseModel, Field


class StoreSettings(BaseModel):
    data: Path = Field(Path("scenthound-data"), description="The collection's folder.")
    database_url: str | None = Field(
        None, repr=False, description="An SQLAlchemy URL. By default, an SQLite file in the collection's folder."
    )
