"""Sharing a crawl's budget evenly among its sites."""


def fair_level(taken: list[int], remaining: int) -> int:
    """The count to which the sites can all be raised with the remaining pages, rounded up.

    A site stops there while others still have pages to give, so a fast site cannot spend a slow one's share.
    """
    pool = level = remaining
    ordered = sorted(taken)
    for count, pages in enumerate(ordered, 1):
        pool += pages
        level = -(-pool // count)
        if count == len(ordered) or level <= ordered[count]:
            break
    return level
