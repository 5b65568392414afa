"""Teaching categories. A name may hold slashes, so it ends each path."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from operations import categories, jobs, review
from operations.categories import MAX_EXAMPLES, CategoryDetails
from operations.classify import Classification, classify
from operations.collection import Collection
from operations.jobs import JobSummary
from operations.review import DEFAULT_QUESTIONS, Question
from search_api.guards.operator_route import operator_router
from search_api.service import Served
from store.categories import Method

router = operator_router(tags=["Categories"])


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Examples(Body):
    name: str = Field(description="Such as `birds` or `science/birds`.")
    examples: list[str] = Field([], max_length=MAX_EXAMPLES, description="Addresses of pages of the wanted kind.")
    method: Method | None = Field(None, description="By default, `both` for a new category.")


class NewName(Body):
    name: str


class Address(Body):
    url: str


class Answers(Body):
    answers: dict[str, bool] = Field(description="For each page's address, whether it belongs.")


@router.post("/api/categories", status_code=202)
def add_category(collection: Served, given: Examples) -> JobSummary:
    """Make a category or add to its examples, and queue its training."""
    return queue(collection, categories.add_category(collection, given.name, given.examples, method=given.method))


@router.get("/api/categories/{name:path}")
def show_category(collection: Served, name: str) -> CategoryDetails:
    """Examples, estimated quality, top features and rules."""
    return categories.show_category(collection, name)


@router.patch("/api/categories/{name:path}")
def rename_category(collection: Served, name: str, new: NewName) -> dict[str, str]:
    """Rename a category with all under it. Gives the new name for each old one."""
    return categories.rename_category(collection, name, new.name)


@router.delete("/api/categories/{name:path}", status_code=204)
def remove_category(collection: Served, name: str) -> None:
    """Remove a category. Its pages stay."""
    categories.remove_category(collection, name)


@router.delete("/api/examples/{name:path}", status_code=202)
def remove_examples(collection: Served, name: str, url: Annotated[list[str], Query(min_length=1)]) -> JobSummary:
    """Take back examples or answers, and queue a training."""
    return queue(collection, categories.remove_examples(collection, name, url))


@router.post("/api/trainings/{name:path}", status_code=202)
def train_category(collection: Served, name: str, method: Method | None = None) -> JobSummary:
    """Queue a training, which also tries dead examples again."""
    return queue(collection, categories.train_category(collection, name, method))


@router.get("/api/review/{name:path}")
def list_questions(
    collection: Served, name: str, limit: Annotated[int, Query(ge=1, le=100)] = DEFAULT_QUESTIONS
) -> list[Question]:
    """The pages whose answers would teach the category most."""
    return review.list_questions(collection, name, limit)


@router.post("/api/review/{name:path}", status_code=202)
def save_answers(collection: Served, name: str, given: Answers) -> JobSummary:
    """Answer questions or correct labels. The answers count at once, and a training is queued."""
    return queue(collection, review.save_answers(collection, name, given.answers))


@router.post("/api/classify")
def classify_page(collection: Served, given: Address) -> Classification:
    """Score a page against every category, with reasons. One that is not held is fetched, and not stored."""
    return classify(collection, given.url)


def queue(collection: Collection, request: jobs.Request) -> JobSummary:
    return jobs.summarize(jobs.submit(collection, request))
