from pydantic import BaseModel, Field


class ServerSettings(BaseModel):
    host: str = Field("127.0.0.1", description="The address that `serve` listens on.")
    port: int = Field(8000, ge=0, le=65535, description="The port that `serve` listens on.")
    token: str | None = Field(
        None, repr=False, description="The operator's token. By default, one is made and kept in the collection."
    )
