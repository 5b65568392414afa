import pytest

from preprocessor.page import Source
from preprocessor.parse import parse

LINES = [f"Sentence {number} tells how the jaguar hunts along the rivers at night." for number in range(6)]
PROSE = "".join(f"<p>{line}</p>" for line in LINES)


def read(body):
    return parse(Source("http://site.test/", f"<body>{body}".encode()))


def test_blocks_separate_words_and_inline_tags_do_not():
    assert read("<table><tr><td>one</td><TD>two</TD></table><b>H</b>ello<Br>there").text == "one\ntwo\nHello\nthere"


@pytest.mark.parametrize(
    "furniture",
    [
        "<nav>aside words</nav>",
        "<div role=navigation>aside words</div>",
        "<div class='x cookieBanner'>aside words</div>",
        "<ul id=side-menu><li>aside words</ul>",
        "<div style='display: none'>aside words</div>",
        "<div><a href=/a>aside words</a></div>",
    ],
)
def test_furniture_goes_to_the_rest(furniture):
    page = read(furniture + PROSE)
    assert (page.text.split("\n"), page.tokens["rest"]) == (LINES, "aside words")


@pytest.mark.parametrize("wrapper", ["<main>{}</main>", "<article>{}</article>"])
def test_marked_content_is_preferred(wrapper):
    page = read("<p>Site name</p>" + wrapper.format(PROSE))
    assert (page.text.split("\n"), page.tokens["rest"]) == (LINES, "site name")


@pytest.mark.parametrize("wrapper", ["<form>{}</form>", "<div class=sidebar>{}</div>", "<main></main>{}"])
def test_prose_outranks_a_name(wrapper):
    assert read(wrapper.format(PROSE) + "<p>End").text.split("\n") == [*LINES, "End"]


def test_comments_stay_when_they_are_the_page():
    assert read("".join(f"<div class=comments>{line}</div>" for line in LINES) + "End").text.split("\n")[:-1] == LINES


def test_repeated_sentences_stand_once_and_short_cells_stay():
    assert read(f"{PROSE}<blockquote>{LINES[0]}</blockquote><p>Yes<p>Yes").text.split("\n") == [*LINES, "Yes", "Yes"]


def test_permalink_signs_are_dropped():
    page = read("<h1>Usage<a href=#usage>¶</a></h1><p>See ¶ 12")
    assert (page.title, page.text) == ("Usage", "Usage\nSee ¶ 12")


def test_class_that_only_mentions_furniture():
    assert "Kept" in read(f"{PROSE}<div class='has-sidebar md:top-nav'>Kept</div>").text


def test_heading_stays_when_a_menu_links_to_it():
    assert read(f"<h1>Hunting</h1>{PROSE}<div class=sidebar><a href=#top>Hunting</a></div>").text.startswith("Hunting")


def test_section_about_cookies_stays():
    assert "Set them" in read(f"{PROSE}<section id=cookies><h2>Cookies</h2>Set them</section>").text


def test_table_of_contents_is_the_main_text_of_its_own_page():
    contents = "".join(f"<li><a href={number}>Chapter {number}</a>" for number in range(9))
    page = read(f"<div class=navheader>Part two, after part one</div><h2>Contents</h2><ul class=toc>{contents}</ul>")
    assert page.text.split("\n") == ["Contents", *(f"Chapter {number}" for number in range(9))]


def test_scripts_and_styles_are_nowhere():
    page = read("<script>a</script><style>b</style><template>c</template><!-- d -->seen")
    assert (page.text, page.tokens["rest"]) == ("seen", "")
