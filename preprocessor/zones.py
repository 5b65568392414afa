"""The parts of a page, as the tokens that are stored with it."""

from typing import get_args
from urllib.parse import unquote

from preprocessor.page import Zone
from preprocessor.terms import spaced_tokens
from preprocessor.urls import path_of

MAX_TITLE_LENGTH = 500
ZONES: tuple[Zone, ...] = get_args(Zone)


def tokenize_zones(url: str, **texts: str) -> dict[Zone, str]:
    texts["url"] = unquote(path_of(url))
    return {zone: spaced_tokens(texts.get(zone, "")) for zone in ZONES}


def clean_title(title: str) -> str:
    return " ".join(title.replace("\0", "").split()).removesuffix("¶")[:MAX_TITLE_LENGTH]
