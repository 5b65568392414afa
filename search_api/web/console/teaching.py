"""Categories: their examples, what was learned, the review queue, and corrections."""

from typing import Annotated

from fastapi import Query, Request, Response

from operations import categories, jobs, review
from preprocessor.errors import InvalidInput
from search_api.guards.operator_route import operator_router
from search_api.service import Served
from search_api.web.console.forms import Filled, attempt, show
from search_api.web.rendering import redirect, redirect_back

router = operator_router(prefix="/console")

Skipped = Annotated[list[int], Query(default_factory=list, max_length=1000)]


@router.get("/categories")
def categories_page(request: Request, collection: Served) -> Response:
    return show(request, "categories.html", categories=categories.list_categories(collection))


@router.post("/categories")
def create_category(request: Request, collection: Served, form: Filled) -> Response:
    def act() -> Response:
        jobs.submit(collection, categories.add_category(collection, form["name"], form.lines("examples")))
        return redirect(request, f"/console/categories/{categories.clean_name(form['name'])}")

    return attempt(request, act, lambda: categories_page(request, collection))


@router.get("/categories/{name:path}")
def category_page(request: Request, collection: Served, name: str) -> Response:
    category = categories.show_category(collection, name)
    trainings = (job for job in jobs.list_jobs(collection, kind="train") if job.title == f"train {category.name}")
    features = [(feature.text, feature.weight) for feature in category.features if feature.weight > 0]
    return show(request, "category.html", category=category, features=features, training=next(trainings, None))


@router.post("/categories/{name:path}")
def change_category(request: Request, collection: Served, name: str, form: Filled) -> Response:
    def act() -> Response:
        match form["do"]:
            case "add":
                jobs.submit(collection, categories.add_category(collection, name, form.lines("examples")))
            case "take_back":
                jobs.submit(collection, categories.remove_examples(collection, name, [form["url"]]))
            case "train":
                jobs.submit(collection, categories.train_category(collection, name, form["method"] or None))
            case "rename":
                renamed = categories.rename_category(collection, name, form["name"])
                return redirect(request, f"/console/categories/{min(renamed.values(), key=len)}")
            case "remove":
                categories.remove_category(collection, name)
                return redirect(request, "/console/categories")
            case _:
                raise InvalidInput("The form does not say what to do")
        return redirect(request, f"/console/categories/{name}")

    return attempt(request, act, lambda: category_page(request, collection, name))


@router.get("/review/{name:path}")
def review_page(request: Request, collection: Served, name: str, skip: Skipped, last: str = "") -> Response:
    """`last` is the address of the page just answered, whose answer can be taken back."""
    questions = review.list_questions(collection, name, len(skip) + 1)
    question = next((each for each in questions if each.id not in skip), None)
    category = categories.show_category(collection, name)
    answered = next((each for each in category.given if each.answer and each.url == last), None)
    return show(request, "review.html", category=category, question=question, skip=skip, answered=answered)


@router.post("/review/{name:path}")
def answer(request: Request, collection: Served, name: str, skip: Skipped, form: Filled) -> Response:
    if form["undo"]:
        jobs.submit(collection, categories.remove_examples(collection, name, [form["undo"]]))
    elif form["belongs"] in ("yes", "no"):
        jobs.submit(collection, review.save_answers(collection, name, {form["url"]: form["belongs"] == "yes"}))
    else:
        raise InvalidInput("The answer must be yes or no")
    return redirect(request, f"/console/review/{name}", skip=skip, last=form["url"])


@router.post("/labels")
def correct_label(request: Request, collection: Served, form: Filled) -> Response:
    name = form["inside"] or form["outside"]
    jobs.submit(collection, review.save_answers(collection, name, {form["url"]: bool(form["inside"])}))
    return redirect_back(request, form["next"], "/")
