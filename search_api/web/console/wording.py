"""Advice and reasons name commands and options. The console has controls for most, and names those instead.

This is done on the way out because a category's advice is stored with its model.
"""

import re

_REWORDINGS = {
    r"with `category remove NAME --example URL`": "with its Remove button below",
    r"`crawl --focus NAME`": "A crawl that steers toward this category",
    r"run `category review NAME`": "answer some questions under Review",
    r"`import --background`": "On the server, `scenthound import --background`",
    r"`scenthound forget --undo .*`": "its button under “Kept out”",
    r"kept out by `forget`": "forgotten and kept out",
    r"by --include or --exclude": "by the crawl's address patterns",
    r"deeper than --max-depth": "more links from the start than the crawl follows",
    r"with --only-matching": "that keeps other pages out of search",
    r"name it as a seed or give --allow-network": "start a crawl there, or allow its network",
}


def for_console(text: str) -> str:
    for pattern, instead in _REWORDINGS.items():
        text = re.sub(pattern, instead, text)
    return text
