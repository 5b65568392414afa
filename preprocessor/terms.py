"""Text to tokens, and tokens to the stems that the index and the rules use."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

import Stemmer

# Stored with every page's tokens. Raise it when the same text would give other tokens.
ANALYSER_VERSION = 1
MAX_TOKEN_LENGTH = 64

# Scripts written without spaces give a token for each character, so a word in them is a phrase.
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED += "\uff66-\uff9f\U00020000-\U0003ffff"
# Accents and vowel signs belong to their word, though \w does not match them.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_NAMES = r"[a-z]\+\+|[a-z]#(?!\w)|(?:(?<![\w.])|(?<=asp|ado)|(?<=vb))\.net\b"  # C++, C#, .NET
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"{_NAMES}|{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*|[{_UNSPACED}]", re.IGNORECASE)
_TOKEN_START = re.compile(rf"(?:(?=\.)|(?<!{_LETTER})(?<![{_MARKS}]))(?:{_TOKEN.pattern})")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")

_ASCII_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"+#." else 32 for byte in range(256))
_ACCENTS = re.compile("(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+|[\u0591-\u05bd\u064b-\u065f\u00ad\u200c\u200d]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "ё": "е"})

_REMEMBERED_STEMS = 30_000


def fold(text: str) -> str:
    """Lower the case and drop accents, so that "Café" and "cafe" are one word."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def tokenize(text: str) -> list[str]:
    """The folded words of a text, in order. Stop words stay."""
    return spaced_tokens(text).split()


def spaced_tokens(text: str) -> str:
    """The same as one string, with a space between each two."""
    # Splitting at ASCII punctuation first leaves few chunks for the much slower pattern, and those few repeat.
    chunks = text.encode(errors="replace").lower().translate(_ASCII_SEPARATORS).replace(b". ", b" ").split()
    tokens = [
        _read_chunk(chunk) if len(chunk) > MAX_TOKEN_LENGTH else chunk if chunk.isalnum() else _read_short_chunk(chunk)
        for chunk in chunks
    ]
    return b" ".join(filter(None, tokens)).decode()


def _read_chunk(chunk: bytes) -> bytes:
    return " ".join([token[:MAX_TOKEN_LENGTH] for token in _TOKEN.findall(fold(chunk.decode()))]).encode()


_read_short_chunk = lru_cache(10_000)(_read_chunk)


def token_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Each token with its start and end in the text as given, for highlighting."""
    for match in _TOKEN.finditer(text):
        yield match.start(), match.end(), fold(match[0])[:MAX_TOKEN_LENGTH]


def token_at(folded: str, start: int) -> str:
    """The token that starts at this place in a folded text, if one does."""
    match = _TOKEN_START.match(folded, start)
    return match[0] if match else ""


def is_unspaced(token: str) -> bool:
    """Whether this is a character of a script that is written without spaces."""
    return not token.isascii() and _UNSPACED_CHARACTER.match(token) is not None


def stem(tokens: list[str], language: str) -> list[str]:
    """One stem for each token. An unknown language is taken as English; one without a stemmer is left as it is."""
    return list(map(_stems_of(language or "en").__getitem__, tokens))


class _Stems(dict[str, str]):
    """The stems of one language, remembered: a look-up here is several times quicker than in Snowball's own cache."""

    def __init__(self, language: str) -> None:
        self._lock = threading.Lock()  # a Snowball stemmer serves one thread at a time
        self._stemmer = None
        with suppress(KeyError):
            self._stemmer = Stemmer.Stemmer(language, 0)

    def __missing__(self, token: str) -> str:
        with self._lock:
            found: str = (self._stemmer and self._stemmer.stemWord(token)) or token
        if len(self) >= _REMEMBERED_STEMS:
            self.clear()
        self[token] = found
        return found


_stems_of = cache(_Stems)
