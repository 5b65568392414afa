"""Categories that are a section on each of several sites."""

from operations.review import list_questions, save_answers
from tests.support.pages import html, store_pages
from tests.support.topics import Writer, f1, finish, scores_in, teach

FOLDERS = {"a.test": "releases", "b.test": "changelog", "c.test": "history"}


def manuals(collection, birds_a_site=0):
    """Each site's section has long pages, in words that the sites share, and short ones in words of its own.

    Some of the long pages may be about birds.
    """
    writer, pages, long, birds, short = Writer(), {}, [], [], []
    for site, folder in FOLDERS.items():
        template = " ".join(writer.vocabulary(site, 20))
        pages |= writer.others(100, site=site, template=template)
        for number in range(60):
            url = f"http://{site}/{folder}/{number}"
            text = writer.text(f"{site} short")
            if number < 18:
                detail = writer.random.sample(writer.vocabulary("detail", 300), 150)
                topic = "birds" if number < birds_a_site else f"{site} {number}"
                text = " ".join([writer.text(topic, words=240), *detail])
            (short if number >= 18 else birds if number < birds_a_site else long).append(url)
            pages[url] = html(writer.text(words=4), f"<p>{template}</p><p>{text}</p>")
    return long, birds, short, store_pages(collection, pages)


def test_long_pages_of_several_sites_stand_for_a_section_on_each(collection):
    long, _, short, ids = manuals(collection)
    shown = teach(collection, "notes", long[::4])
    assert f1(scores_in(collection, "notes", ids), long + short) >= 0.95
    assert any("whole section" in line for line in shown.advice)


def test_a_refused_page_takes_back_the_section_of_its_own_site_only(collection):
    long, _, short, ids = manuals(collection)
    teach(collection, "notes", long[::4])
    finish(collection, save_answers(collection, "notes", {short[0]: False}))
    found = scores_in(collection, "notes", ids).keys()
    assert len(found & short[:42]) <= 5
    assert len(found & short[42:]) >= 80


def test_a_topic_within_sections_of_several_sites_does_not_take_them(collection):
    _, birds, _, ids = manuals(collection, birds_a_site=6)
    teach(collection, "birds", birds[::2])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.85


def test_review_asks_about_a_group_that_was_left_out_and_yes_brings_it_in(collection):
    long, _, short, ids = manuals(collection)
    teach(collection, "notes", [long[0], long[1], long[18], long[36]])
    group = set(short[:42])
    assert len(scores_in(collection, "notes", ids).keys() & group) <= 5
    asked = [question.url for question in list_questions(collection, "notes", 24) if question.score < 0.5]
    probes = [url for url in asked if url in group]
    assert len(probes) >= 2
    finish(collection, save_answers(collection, "notes", dict.fromkeys(probes, True)))
    assert len(scores_in(collection, "notes", ids).keys() & group) >= 40


def test_a_category_is_not_described_by_one_site_s_words_or_by_fragments(collection):
    writer, pages, examples = Writer(), {}, []
    for site in FOLDERS:
        own = writer.pages(8, "birds", site=site, template=f"don't {'hayward ' * 9 * (site == 'a.test')}")
        pages |= own | writer.others(50, site=site)
        examples += list(own)[:3]
    store_pages(collection, pages)
    shown = teach(collection, "birds", examples)
    words = {reason.text.split()[-1] for reason in shown.features if not reason.text.startswith(("first", "open"))}
    words |= {term for rule in shown.rules + shown.associations for term in rule.terms + rule.implies}
    assert words & set(writer.vocabulary("birds"))
    assert not words & {"hayward", "don"}
