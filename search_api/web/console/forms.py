"""Reading a form, and showing it again with its values when it is refused."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData

from preprocessor.errors import Conflict, InvalidInput, NotFound
from search_api.problems import describe
from search_api.web.rendering import render


class Fields:
    def __init__(self, data: FormData) -> None:
        self._data = data

    def __getitem__(self, name: str) -> str:
        return str(self._data.get(name, "")).strip()

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def every(self, name: str) -> list[str]:
        return [str(value) for value in self._data.getlist(name)]


async def _fields(request: Request) -> Fields:
    request.state.form = fields = Fields(await request.form())
    return fields


Filled = Annotated[Fields, Depends(_fields)]


def show(request: Request, template: str, /, **values: object) -> Response:
    form, error = getattr(request.state, "form", Fields(FormData())), getattr(request.state, "error", None)
    status = describe(error)[0] if error else 200
    return render(request, f"console/{template}", status, form=form, error=error, **values)


def attempt(request: Request, act: Callable[[], Response], page: Callable[[], Response]) -> Response:
    """Answer with `act`. If it refuses the input, answer with `page`, which then shows the cause and what was typed."""
    try:
        return act()
    except (InvalidInput, NotFound, Conflict) as error:
        request.state.error = error
        return page()
