"""Made-up pages on a few topics. Topics share most of their words, and each page has only some of its own topic's."""

import random
from itertools import count

from operations import categories, runs
from store import labels
from tests.support.pages import html, store_pages

LATIN = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
RUSSIAN = [a + b for a in "бвгдклмнпрст" for b in "аеиоу"]
CHINESE = [chr(code) for code in range(0x4E00, 0x4E00 + 90)]


class Writer:
    def __init__(self, seed=0, syllables=LATIN, space=" ", language="en"):
        self.random = random.Random(seed)
        self.syllables, self.space, self.language = syllables, space, language
        self.numbers = count()

    def vocabulary(self, topic, size=60):
        own = random.Random(topic)
        return ["".join(own.choices(self.syllables, k=3 if self.space else 2)) for _ in range(size)]

    def text(self, *topics, words=90):
        chosen = self.random.choices(self.vocabulary("common", 300), [1 / rank for rank in range(3, 303)], k=words)
        for topic in topics:
            chosen += self.random.choices(self.vocabulary(topic), [1 / rank for rank in range(8, 68)], k=words // 4)
        self.random.shuffle(chosen)
        return self.space.join(chosen)

    def pages(self, number, *topics, site="one.test", template=""):
        """{url: html}. Nothing in an address tells its topic."""
        return {
            f"http://{site}/{self.random.choice(LATIN)}/{next(self.numbers)}": html(
                self.text(*topics, words=4), f"<p>{template}</p><p>{self.text(*topics)}</p>", lang=self.language
            )
            for _ in range(number)
        }

    def others(self, number, **options):
        topics = ("cars", "music", "law", "food", "sport")
        return {url: page for topic in topics for url, page in self.pages(number // 5, topic, **options).items()}


def finish(collection, request):
    job = runs.perform(collection, request)
    assert job.state == "finished", job.error
    return job


def teach(collection, name, examples, **options):
    finish(collection, categories.add_category(collection, name, list(examples), **options))
    return categories.show_category(collection, name)


def scores_in(collection, name, ids):
    """{url: score} for those of {url: id} that are in the category."""
    with collection.database.read() as connection:
        found = labels.of_pages(connection, ids.values())
    return {url: score for url, page_id in ids.items() for category, score in found[page_id] if category == name}


def f1(found, wanted):
    return 2 * len(set(found) & set(wanted)) / (len(found) + len(wanted))


def birds_among_others(collection, birds=30, others=100, writer=None):
    """Store them, and return the birds' addresses and {url: id} of all."""
    writer = writer or Writer()
    wanted = writer.pages(birds, "birds")
    return list(wanted), store_pages(collection, wanted | writer.others(others))
