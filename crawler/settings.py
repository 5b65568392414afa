from pydantic import BaseModel


class CrawlSettings(BaseModel):
    pass
