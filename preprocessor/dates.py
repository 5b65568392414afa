"""Dates as pages write them. Forms such as 01/02/2024 mean different days in different places, and are not read."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"  # leaves out the year 1 that some systems write for "unknown"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"(?<!\d){_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)(?!\d)",
        rf"^(?:D:)?{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?(?!\d)",  # also PDF's form
        rf"\b{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"\b(?P<day>1[3-9]|[23]\d)[/-](?P<month>\d\d?)[/-]{_YEAR}",
        rf"\b(?P<month>\d\d?)[/-](?P<day>1[3-9]|[23]\d|(?P=month))[/-]{_YEAR}",
    )
]


def read_date(text: str) -> date | None:
    """The day that a short text names, in the writer's own time zone."""
    text = " ".join(text[:200].split())
    for form in _FORMS:
        if match := form.search(text):
            month = match["month"].lower()
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            with suppress(ValueError):
                return date(int(match["year"]), number, int(match["day"]))
    return None
