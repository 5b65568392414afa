"""What users bring, learned through the real store and job."""

import pytest

from operations.review import save_answers
from tests.support.pages import store_pages
from tests.support.topics import CHINESE, RUSSIAN, Writer, birds_among_others, f1, finish, scores_in, teach


@pytest.mark.parametrize("method", ["svm", "rules", "both"])
def test_five_examples_find_the_rest(collection, method):
    birds, ids = birds_among_others(collection, 40, 200)
    shown = teach(collection, "birds", birds[:5], method=method)
    assert f1(scores_in(collection, "birds", ids), birds) >= (0.8 if method == "rules" else 0.9)
    assert (bool(shown.features), bool(shown.rules)) == (method != "rules", method != "svm")


@pytest.mark.parametrize(("birds_at_home", "others_at_home"), [(0, 0), (30, 0), (20, 60)])
def test_examples_from_one_site_teach_the_kind_and_not_the_template(collection, birds_at_home, others_at_home):
    writer = Writer()
    home = {"site": "home.test", "template": " ".join(writer.vocabulary("template", 120))}
    examples, more = writer.pages(10, "birds", **home), writer.pages(birds_at_home, "birds", **home)
    neighbours, elsewhere = writer.others(others_at_home, **home), {}
    birds = dict(more)
    for site in ("a.test", "b.test", "c.test"):
        away = {"site": site, "template": " ".join(writer.vocabulary(site, 30))}
        birds |= writer.pages(12, "birds", **away)
        elsewhere |= writer.others(60, **away)
    ids = store_pages(collection, examples | birds | neighbours | elsewhere)
    shown = teach(collection, "birds", examples)
    found = scores_in(collection, "birds", ids).keys() - examples
    assert f1(found - more.keys(), birds.keys() - more.keys()) >= 0.85
    assert len(found & neighbours.keys()) <= 2
    assert len(found & more.keys()) >= 0.8 * len(more)
    assert any("home.test" in line for line in shown.advice)


@pytest.mark.parametrize("birds_a_site", [0, 20])
def test_examples_from_other_sites_than_the_crawled_ones(collection, birds_a_site):
    writer = Writer()
    examples, birds, others = {}, {}, {}
    for number in range(12):
        site = f"far{number}.test"
        examples |= writer.pages(1, "birds", site=site, template=" ".join(writer.vocabulary(site, 20)))
    for site in ("a.test", "b.test", "c.test"):
        # A site's pages of one kind have a template of their own, which no example shares.
        birds |= writer.pages(birds_a_site, "birds", site=site, template=" ".join(writer.vocabulary(f"{site}/b", 20)))
        others |= writer.others(40, site=site, template=" ".join(writer.vocabulary(site, 20)))
    ids = store_pages(collection, examples | birds | others)
    teach(collection, "birds", examples)
    found = scores_in(collection, "birds", ids).keys() - examples
    assert len(found & birds.keys()) >= 0.85 * len(birds)
    assert len(found & others.keys()) <= 3


def in_section(pages):
    return {f"http://one.test/reference/{url.rpartition('/')[2]}": page for url, page in pages.items()}


def test_a_section_keeps_the_kind_of_page_that_no_example_shows(collection):
    writer = Writer()
    shown, unshown = in_section(writer.pages(45, "birds")), in_section(writer.pages(12, "fish"))
    ids = store_pages(collection, shown | unshown | writer.others(250))
    teach(collection, "reference", list(shown)[:10])
    assert f1(scores_in(collection, "reference", ids), shown | unshown) >= 0.97


def test_a_topic_within_a_section_does_not_take_all_of_it(collection):
    writer = Writer()
    birds = in_section(writer.pages(35, "birds"))
    ids = store_pages(collection, birds | in_section(writer.others(50)) | writer.others(300))
    teach(collection, "birds", list(birds)[:10])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9


def manual(collection):
    """Ten kinds of command in one section. Three of each go on at length, in words that only long pages have."""
    writer, long, short = Writer(), {}, {}
    for kind in range(10):
        for number, (url, page) in enumerate(in_section(writer.pages(10, f"kind {kind}")).items()):
            detail = writer.random.sample(writer.vocabulary("detail", 300), 200 * (number < 3))
            (long if detail else short)[url] = page.replace("</p>", f"{' '.join(detail)}</p>", 1)
    return list(long), list(short), store_pages(collection, long | short | writer.others(250))


@pytest.mark.parametrize("number", [5, 10])
def test_well_known_pages_stand_for_their_section_until_one_of_its_pages_is_refused(collection, number):
    long, short, ids = manual(collection)
    shown = teach(collection, "reference", long[::3][:number])
    assert f1(scores_in(collection, "reference", ids), long + short) >= 0.97
    assert any("whole section" in line for line in shown.advice)
    finish(collection, save_answers(collection, "reference", {short[-1]: False}))
    assert len(scores_in(collection, "reference", ids).keys() & short) < len(short) / 2


def test_long_pages_with_a_word_in_all_their_titles_do_not_stand_for_their_section(collection):
    writer = Writer()
    chosen = {
        url: page.replace("<title>", "<title>create ").replace("</p>", f"{writer.text(words=600)}</p>", 1)
        for url, page in in_section(writer.others(20)).items()
    }
    ids = store_pages(collection, chosen | in_section(writer.others(100)) | writer.others(250))
    teach(collection, "create", list(chosen)[::2])
    assert f1(scores_in(collection, "create", ids), chosen) >= 0.85


def test_rules_hold_no_stop_words(collection):
    writer = Writer()
    birds = writer.pages(30, "birds", template="with a feather")
    store_pages(collection, birds | writer.others(100))
    terms = {term for rule in teach(collection, "birds", list(birds)[:8], method="rules").rules for term in rule.terms}
    assert "feather" in terms
    assert not terms & {"with", "a"}


def test_a_category_that_is_one_whole_site_stays_there(collection):
    writer = Writer()
    birds = writer.pages(30, "birds", site="birds.test")
    others = writer.pages(30, "cars", site="cars.test") | writer.pages(30, "music", site="music.test")
    ids = store_pages(collection, birds | others)
    teach(collection, "birds", list(birds)[:5])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.95


def test_wrong_examples_are_named_and_do_not_bring_their_kind(collection):
    writer = Writer()
    birds, ids = birds_among_others(collection, 50, 200, writer)
    wrong = writer.pages(1, "cars") | writer.pages(1, "law")
    store_pages(collection, wrong)
    shown = teach(collection, "birds", [*birds[:18], *wrong])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9
    assert {each.url for each in shown.given if each.doubtful} == set(wrong)
    assert any("disagree" in line for line in shown.advice)


def test_copies_among_the_examples_count_once(collection):
    writer = Writer()
    birds, ids = birds_among_others(collection, 40, 200, writer)
    (page,) = writer.pages(1, "birds").values()
    copies = {f"http://one.test/copy/{n}": page.replace("<title>", f"<title>{'x' * (n % 4)} ") for n in range(12)}
    store_pages(collection, copies)
    teach(collection, "birds", [*birds[:5], *copies])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9


def test_a_category_of_one_page_in_a_hundred(collection):
    birds, ids = birds_among_others(collection, 18, 1000)
    teach(collection, "birds", birds[:8])
    assert f1(scores_in(collection, "birds", ids).keys() - birds[:8], birds[8:]) >= 0.85


def test_a_category_of_nine_pages_in_ten(collection):
    birds, ids = birds_among_others(collection, 190, 20)
    shown = teach(collection, "birds", birds[:10])
    found = scores_in(collection, "birds", ids)
    assert f1(found, birds) >= 0.95
    assert len(found.keys() - birds) <= 10
    assert any("--background" in line for line in shown.advice)


def test_a_background_sample_trains_and_is_not_labelled(collection):
    writer = Writer()
    birds, ids = birds_among_others(collection, 100, 5, writer)
    sample = store_pages(collection, writer.others(200) | writer.pages(3, "birds"), role="background")
    teach(collection, "birds", birds[:10])
    found = scores_in(collection, "birds", ids | sample)
    assert found.keys() <= set(birds)
    assert len(found) >= 93


@pytest.mark.parametrize("site", ["one.test", "birds.test"])
def test_an_absent_category_labels_next_to_nothing(collection, site):
    writer = Writer()
    examples = writer.pages(8, "birds", site=site)
    ids = store_pages(collection, examples | writer.others(300))
    shown = teach(collection, "birds", examples)
    assert len(scores_in(collection, "birds", ids).keys() - examples) <= 1
    assert shown.size <= 9


def test_nested_and_overlapping_categories(collection):
    writer = Writer()
    birds, fish = writer.pages(30, "animals", "birds"), writer.pages(30, "animals", "fish")
    songs, music = writer.pages(20, "animals", "birds", "songs"), writer.pages(30, "songs")
    ids = store_pages(collection, birds | fish | songs | music | writer.others(200))
    wanted = {"animals": (birds, fish, songs), "animals/birds": (birds, songs), "songs": (songs, music)}
    for name, kinds in wanted.items():
        teach(collection, name, [url for kind in kinds for url in list(kind)[:5]])
    for name, kinds in wanted.items():
        assert f1(scores_in(collection, name, ids), [url for kind in kinds for url in kind]) >= 0.9, name


@pytest.mark.parametrize("script", [(RUSSIAN, " ", "ru"), (CHINESE, "", "zh")], ids=["Russian", "Chinese"])
def test_pages_that_are_not_in_english(collection, script):
    birds, ids = birds_among_others(collection, 40, 200, Writer(0, *script))
    teach(collection, "птицы/鸟", birds[:6])
    assert f1(scores_in(collection, "птицы/鸟", ids), birds) >= 0.9


@pytest.mark.parametrize("number", [1, 2])
def test_one_or_two_examples_train_with_a_warning(collection, number):
    birds, ids = birds_among_others(collection)
    shown = teach(collection, "birds", birds[:number])
    found = scores_in(collection, "birds", ids)
    assert len(found) > number
    assert len(found.keys() - birds) <= 0.2 * len(found)
    assert "too few" in shown.advice[0]


@pytest.mark.parametrize("method", ["svm", "rules", "both"])
@pytest.mark.parametrize("body", ["", "<p>the same words on every page</p>"])
def test_pages_with_nothing_to_tell_them_apart_do_not_break_training(collection, method, body):
    ids = store_pages(collection, {f"http://one.test/{n}": f"<title>t{n}</title>{body}" for n in range(15)})
    assert teach(collection, "any", list(ids)[:3], method=method).size >= 1


def test_a_section_of_pages_without_words_is_learned_from_its_addresses(collection):
    urls = [f"http://one.test/{'photos' if n < 20 else 'other'}/{n}" for n in range(80)]
    ids = store_pages(collection, {url: f"<title>{n}</title><img src={n}.png>" for n, url in enumerate(urls)})
    teach(collection, "photos", urls[:10])
    assert scores_in(collection, "photos", ids).keys() == set(urls[:20])
