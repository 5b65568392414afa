"""Asking about an address, forgetting, the thesaurus, and export."""

from fastapi import Request, Response

from operations import forgetting, thesaurus
from operations.why import why
from search_api.guards.operator_route import operator_router
from search_api.service import Served, service_of
from search_api.web.console.forms import Filled, attempt, show
from search_api.web.rendering import redirect

router = operator_router(prefix="/console")


@router.get("/addresses")
def addresses_page(request: Request, collection: Served, url: str = "", removed: int | None = None) -> Response:
    def page(asked: bool) -> Response:
        answer = why(collection, url.strip()) if asked else None
        forgotten = forgetting.list_forgotten(collection)
        return show(request, "addresses.html", url=url, why=answer, forgotten=forgotten, removed=removed)

    return attempt(request, lambda: page(bool(url.strip())), lambda: page(False))


@router.post("/addresses")
def forget_address(request: Request, collection: Served, form: Filled) -> Response:
    def act() -> Response:
        done = forgetting.forget(collection, form["undo"] or form["target"], undo=bool(form["undo"]))
        removed = str(done.pages) if done.kept_out else None  # as text, since a link leaves 0 out
        return redirect(request, "/console/addresses", removed=removed)

    return attempt(request, act, lambda: addresses_page(request, collection))


@router.get("/thesaurus")
def thesaurus_page(request: Request, collection: Served, start: str = "") -> Response:
    entries = thesaurus.list_entries(collection, start)
    return show(request, "thesaurus.html", start=start, entries=entries, listed=thesaurus.LISTED_ENTRIES)


@router.post("/thesaurus")
def edit_thesaurus(request: Request, collection: Served, form: Filled, start: str = "") -> Response:
    def act() -> Response:
        if form["remove"]:
            term, _, related = form["remove"].partition("=>")
            thesaurus.remove_entry(collection, term, related)
        else:
            thesaurus.add_entries(collection, form["lines"])
        return redirect(request, "/console/thesaurus", start=start)

    return attempt(request, act, lambda: thesaurus_page(request, collection, start))


@router.get("/export")
def export_page(request: Request) -> Response:
    return show(request, "export.html", categories=service_of(request).searcher.categories(operator=True))
