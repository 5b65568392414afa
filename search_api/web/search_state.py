"""The state of the results page, which is all in its address, and the links that lead to the next state."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field

from search_api.results import MAX_DEPTH, MAX_QUERY_LENGTH, Count, Order, SearchRequest
from search_api.routes.search import MAX_CATEGORIES

PAGE_SIZE = 10
LAST_PAGE = MAX_DEPTH // PAGE_SIZE
NEARBY_PAGES = 2


class SearchState(BaseModel):
    q: str = Field("", max_length=MAX_QUERY_LENGTH)
    category: list[str] = Field([], max_length=MAX_CATEGORIES)
    view: Literal["list", "grouped"] = "list"
    order: Order = "best"
    expand: bool = True
    page: int = Field(1, ge=1)

    def request(self, operator: bool) -> SearchRequest:
        offset = (self.page - 1) * PAGE_SIZE
        grouped = self.view == "grouped"
        return SearchRequest(self.q, self.category, PAGE_SIZE, offset, operator, self.order, self.expand, group=grouped)

    def but(self, **changes: object) -> dict[str, Any]:
        """The parameters of this search with these changes, on its first page unless that is one of them."""
        values = self.__dict__ | {"page": 1} | changes
        changed = {name: value for name, value in values.items() if value != _DEFAULTS[name]}
        if "expand" in changed:
            changed["expand"] = "false"
        return changed or {"view": "list"}  # with no parameter at all, it would be the front page

    def has_filter(self, name: str, value: str) -> bool:
        return f"{name}:{value}" in self.q.split()

    def toggled(self, name: str, value: str) -> dict[str, Any]:
        """Site, language and type filters are written into the query, where people can see and edit them."""
        term = f"{name}:{value}"
        if self.has_filter(name, value):
            return self.but(q=re.sub(rf"(?:^|\s+){re.escape(term)}(?!\S)", "", self.q).strip())
        return self.but(q=f"{self.q} {term}".strip())

    def pages(self, total: int) -> list[int]:
        last = min(math.ceil(total / PAGE_SIZE), LAST_PAGE)
        first = max(1, min(self.page - NEARBY_PAGES, last - 2 * NEARBY_PAGES))
        return list(range(first, min(first + 2 * NEARBY_PAGES, last) + 1))


_DEFAULTS = SearchState().model_dump()


@dataclass(slots=True)
class Branch:
    name: str
    count: int
    children: list["Branch"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.name.rpartition("/")[2]


def tree_of(counts: list[Count]) -> list[Branch]:
    """The top categories, each with those under it, in the order given."""
    branches = {each.name: Branch(each.name, each.count) for each in counts}
    top = Branch("", 0)
    for name, branch in branches.items():
        branches.get(name.rpartition("/")[0], top).children.append(branch)
    return top.children
