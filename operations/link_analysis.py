"""What the links between stored pages say about each page: its authority, and what others call it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from indexer.authority import authority_of
from operations.collection import Collection
from preprocessor.terms import stem, tokenize
from store import citations, hits
from store.citations import Citation, Node
from store.database import batches
from store.packing import unpack_links

ANCHORS_KEPT = 6
ANCHOR_WORDS = 12
GENERIC_FROM_PAGES = 20  # a text such as "Next" leads to many pages, and names none

# Above this size, a job that added few pages leaves the analysis to a later job, so the cost of a page stays flat.
ALWAYS_UP_TO = 20_000
MIN_NEW_SHARE = 0.05


def refresh(collection: Collection) -> None:
    """Call it when a job has stored pages, and `collection.index.catch_up()` afterwards."""
    with collection.database.read() as connection:
        total, analysed = citations.coverage(connection)
        if total > ALWAYS_UP_TO and total - analysed < total * MIN_NEW_SHARE:
            return
        graph = _Graph(connection)
        authority = authority_of(len(graph.ids), graph.links()).round(2).tolist()
        generic = graph.generic_anchors()
        originals = (node for node in citations.nodes(connection) if node.copy_of is None)
        for batch in batches(enumerate(originals)):
            known = citations.get(connection, [node.id for _, node in batch])
            changed = []
            for number, node in batch:
                texts = [text for text, _ in graph.anchors[number].most_common() if text not in generic]
                citation = _citation(connection, node, authority[number], texts, known.get(node.id))
                if citation != known.get(node.id):
                    changed.append(citation)
            if changed:
                with collection.database.write() as writing:
                    citations.save(writing, changed)


class _Graph:
    """The indexed pages, numbered in the order of their ids. A link to a copy counts for its original."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.ids: dict[int, int] = {}
        self.anchors: dict[int, Counter[str]] = defaultdict(Counter)
        self._private = set()
        shown_as = {}
        for node in citations.nodes(connection):
            shown_as[hash(node.url)] = node.copy_of or node.id
            if node.copy_of is None:
                self.ids[node.id] = len(self.ids)
                if node.private:
                    self._private.add(self.ids[node.id])
        self._number_at = {address: self.ids[page_id] for address, page_id in shown_as.items() if page_id in self.ids}

    def links(self) -> Iterator[tuple[int, list[int]]]:
        """Each page's targets. Their anchor texts are gathered on the way."""
        for page_id, packed in citations.packed_links(self._connection):
            source = self.ids[page_id]
            public = source not in self._private
            targets = []
            for url, anchor, _, follow in unpack_links(packed):
                target = self._number_at.get(hash(url), source)
                if follow and target != source:
                    targets.append(target)
                    texts = self.anchors[target]
                    # The words of a private page must not make a public one findable.
                    if (anchor in texts or len(texts) < ANCHORS_KEPT) and (public or target in self._private):
                        texts[anchor] += 1
            yield source, targets

    def generic_anchors(self) -> set[str]:
        pages = Counter(text for texts in self.anchors.values() for text in texts)
        return {text for text, count in pages.items() if count >= GENERIC_FROM_PAGES}


def _citation(
    connection: Connection, node: Node, authority: float, texts: list[str], known: Citation | None
) -> Citation:
    lines = [tokens for text in texts if (tokens := tokenize(text)[:ANCHOR_WORDS])]
    anchors = "\n".join(dict.fromkeys(" ".join(stem(tokens, node.language)) for tokens in lines))
    if known and known.anchors == anchors:
        return known._replace(authority=authority)
    words = {word for tokens in lines for word in tokens if not word.isdigit()}.difference(tokenize(node.title))
    if words:
        zones, _ = hits.tokens_of(connection, [node.id])[node.id]
        own = f" {zones['body']} {zones['rest']} {zones['meta']} {zones['url']} "
        words = {word for word in words if f" {word} " not in own}
    return Citation(node.id, authority, anchors, " ".join(sorted(words)))
