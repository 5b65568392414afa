"""How long to leave a site alone, and how long a crawl waits for it."""

from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

MAX_PAUSE_SECONDS = 3600  # of our own back-off; a site may ask for more
MAX_RETRY_AFTER_SECONDS = 7 * 86_400

# A crawl with nothing else to do stays for a site only within these. The site's addresses keep for the next run.
PATIENCE_SECONDS = 600
TRIES_FOR_A_SILENT_SITE = 3
TRIES_FOR_A_WORKING_SITE = 9
MAX_BROKEN_PAGES = 30  # different addresses in a row, whatever they fail with

# The site as a whole is busy or down. Another 5xx is more often one broken page.
SITE_TROUBLE = frozenset({429, 502, 503, 504, *range(520, 531)})  # the last are a CDN's "origin is down"


def is_passing(status: int) -> bool:
    return status >= 500 or status in (408, 429)


def max_attempts(status: int | None) -> int:
    """For one address. Being told to slow down says nothing against the page."""
    return 5 if status == 429 else 3


def failures_after(failures: int, attempts: int, status: int | None, broken: int) -> int:
    """The site's failures in a row after one more. A few `broken` pages must not make a working site look down."""
    if broken >= MAX_BROKEN_PAGES:
        return max(failures, TRIES_FOR_A_WORKING_SITE)
    if attempts:
        return max(failures, 1)
    if status is None or status in SITE_TROUBLE:
        return failures + 1
    return max(failures, min(failures + 1, TRIES_FOR_A_SILENT_SITE - 1))


def pause_after(failures: int, delay: float, retry_after: str | None, now: float) -> float:
    """Seconds to wait after this many failures in a row: doubling, and never less than the site asked for."""
    backoff = min(max(1, 2 * delay) * 2.0 ** min(max(failures - 1, 0), 20), MAX_PAUSE_SECONDS)
    return max(backoff, min(_asked(retry_after or "", now), MAX_RETRY_AFTER_SECONDS))


def _asked(retry_after: str, now: float) -> float:
    """RFC 9110, section 10.2.3: seconds, or a date."""
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return mktime_tz(date) - now
        return max(0.0, float(retry_after))
    return 0
