"""What a page is described by: its words, zone by zone, and the shape of its address."""

import re
from collections.abc import Mapping
from typing import Protocol
from urllib.parse import unquote

from preprocessor.page import Zone
from preprocessor.terms import fold
from preprocessor.urls import path_of

# In characters. More text tells little more, and costs time.
MAX_BODY = 9000
MAX_ZONE = 2000
_OPENING = 350

_URL_PART = re.compile(r"[^\W\d_]+|\d+|~")
_SIGN = re.compile(r"[^\w/.]|_")
_SHAPES = ((re.compile(r"[A-Z]+"), "A"), (re.compile(r"[^\W\dA-Z_]+"), "a"), (re.compile(r"\d+"), "0"))
_FRONT_PAGES = ("", "index", "default")
# Scripts without spaces have a token for each character, while most of their words have two or more.
_UNSPACED_PAIR = re.compile("([\u0e01-\U0003ffff]) (?=([\u0e01-\U0003ffff])(?: |$))")


class Readable(Protocol):
    """A parsed page or a stored one."""

    @property
    def url(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def tokens(self) -> Mapping[Zone, str]: ...


def form_texts(page: Readable) -> dict[str, str]:
    """Each zone's words, unstemmed and with stop words: "my" in a text and `~` in an address are evidence."""
    path = unquote(path_of(page.url)[:MAX_ZONE])
    folded = fold(path)
    return {
        **{zone: _cut(text, MAX_BODY if zone == "body" else MAX_ZONE) for zone, text in page.tokens.items()},
        "url": " ".join(_URL_PART.findall(folded)),
        "file name": " ".join(_URL_PART.findall(folded.rpartition("/")[2])) or "/",
        "url shape": " ".join(url_shape(path)),
    }


def topic_text(page: Readable) -> str:
    """The words to be stemmed. The title and the opening say most about the subject, so they count twice."""
    title, body = _cut(page.tokens["title"], MAX_ZONE), page.tokens["body"]
    text = f"{title} {title} {_cut(body, _OPENING)} {_cut(body, MAX_BODY)}"
    if text.isascii():
        return text
    return " ".join([text, *map("".join, _UNSPACED_PAIR.findall(text, 0, MAX_BODY // 2))])


def url_shape(path: str) -> list[str]:
    """Marks such as `depth:2` and `end:~a/`, which hold across sites where the words of an address do not."""
    path, mark, _ = path.partition("?")
    *folders, file = path.removeprefix("/").replace(" ", "_").split("/")
    name = file.rpartition(".")[0] or file
    is_front = name.lower() in _FRONT_PAGES
    end = f"{''.join(folders[-1:])}/{'' if is_front else name}"
    for pattern, symbol in _SHAPES:
        end = pattern.sub(symbol, end)
    marks = [
        f"depth:{'/' * len(folders)}{'' if is_front else 'a'}",
        "front-page" if is_front else "inner-page",
        f"end:{end}",
        f"last:{end.rpartition('/')[2]}",
        f"name:{name.lower()}",
        *(f"has:{sign}" for sign in sorted(set(_SIGN.findall(path + mark)))),
    ]
    if folders and name.lower() == folders[-1].lower().strip("~"):
        marks.append("named-as-its-folder")
    return marks


def _cut(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[:limit].rpartition(" ")[0]
