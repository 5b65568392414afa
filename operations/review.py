"""Asking the user about the pages that would teach a category most, and keeping the answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from classifier.report import Report
from operations import jobs
from operations.categories import MAX_EXAMPLES, address_of
from operations.collection import Collection
from operations.training import request_for
from preprocessor.errors import InvalidInput, NotFound
from store import categories, examples, models, outbox, pages

DEFAULT_QUESTIONS = 40
EXCERPT_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Question:
    id: int  # of the page
    url: str
    title: str
    excerpt: str
    score: float


def list_questions(collection: Collection, name: str, limit: int = DEFAULT_QUESTIONS) -> list[Question]:
    """The most useful first. Each training chooses a hundred, and an answered one is not asked again."""
    if limit < 1:
        raise InvalidInput("The number of questions must be at least 1")
    with collection.database.read() as connection:
        category = categories.named(connection, name)
        scores = dict(Report.from_json(models.report_of(connection, category.model_id)).questions)
        answered = examples.decisions(connection, scores)[category.id]
        held = pages.load(connection, scores.keys() - answered.keys())
    return [
        Question(page_id, page.url, page.title, " ".join(page.text[:EXCERPT_LENGTH].split()), score)
        for page_id, score in scores.items()
        if (page := held.get(page_id))
    ][:limit]


def save_answers(collection: Collection, name: str, answers: Mapping[str, bool]) -> jobs.Request:
    """Keep whether each held page, by its address, belongs. That counts at once; returns the training to run."""
    if not 0 < len(answers) <= MAX_EXAMPLES:
        raise InvalidInput(f"Give between 1 and {MAX_EXAMPLES:,} answers")
    with collection.database.write(alone=True) as connection:
        category = categories.named(connection, name)
        said = {address_of(connection, url): wanted for url, wanted in answers.items()}
        ids = pages.ids_of(connection, said)
        if unknown := said.keys() - ids.keys():
            raise NotFound(f"The collection does not hold {min(unknown)[:200]}")
        examples.save(connection, category.id, said, answer=True)
        categories.revise(connection, category.id)
        for model_id, (category_id, _) in models.every(connection).items():
            if category_id == category.id:
                models.relabel(connection, model_id, ids.values(), {ids[url]: 1.0 for url in said if said[url]})
        outbox.add(connection, ids.values())
    collection.index.catch_up()
    return request_for(category)
