"""The visible text of a document, split into its main text and the rest."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# A form feed is white space to the HTML parser, so it can mark the edges of blocks without changing the tree.
_EDGE = "\f"
_BLOCK_TAG = re.compile(
    r"<(?=/?(?:p|div|li|t[dhr]|h[1-6r]|br|d[dtl]|[uo]l|pre|table|section|article|aside|nav|main|header|footer"
    r"|blockquote|figure|figcaption|caption|form|fieldset|legend|address|center|details|summary|option|button"
    r"|label|textarea)[\s/>])",
    re.IGNORECASE,
)
_FURNITURE = "nav, aside, footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary]"


def mark_blocks(html: str) -> str:
    """Prepare HTML so that `lines` can tell `<td>a</td><td>b</td>` from `<b>a</b>b`."""
    return _BLOCK_TAG.sub(_EDGE + "<", html)


def lines(node: LexborNode) -> list[str]:
    return [" ".join(words) for block in node.text().split(_EDGE) if (words := block.split())]


def split_text(tree: LexborHTMLParser) -> tuple[str, str]:
    """The main text and the remaining text. Takes the tree apart."""
    body = tree.body
    if body is None:
        return "", ""
    everything = lines(body)
    for node in reversed(body.css(_FURNITURE)):
        node.decompose()
    main = lines(body.css_first("main, [role=main]") or body) or everything
    kept = set(main)
    return "\n".join(main), "\n".join(line for line in everything if line not in kept)
