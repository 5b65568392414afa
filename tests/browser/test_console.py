from playwright.sync_api import expect

from scenthound.demo.web import open_web
from tests.support.server import TOKEN, address_in


def sign_in(page, path):
    page.goto(path)
    page.get_by_label("Operator’s token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.wait_for_url(path)


def test_from_an_empty_collection_to_search_by_category(visit, scenthound):
    scenthound.env["SCENTHOUND_TOKEN"] = TOKEN
    page = visit(address_in(scenthound.start("serve", "--port", 0).stderr))
    sign_in(page, "/console")
    with open_web() as web:
        page.get_by_label("Example pages").fill("\n".join(web.topics["guitars"][:5]))
        page.get_by_label("Name of the category").fill("music/guitars")
        page.get_by_label("Where to start crawling").fill("\n".join(web.homes))
        page.get_by_label("Seconds between requests").fill("0")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".state.finished, .state.failed")).to_be_visible()  # with no reload
    assert page.locator(".notice.bad").all_inner_texts() == []
    expect(page.get_by_role("img", name="fetched are wanted")).to_be_visible()
    expect(page.get_by_role("row", name="noindex 3")).to_be_visible()

    page.get_by_role("combobox").fill("jaguar")
    page.keyboard.press("Enter")
    page.get_by_label("Categories").get_by_role("link", name="guitars").click()
    expect(page.locator(".hits")).to_contain_text("Jaguar")
    expect(page.locator(".hits")).not_to_contain_text("E-Type")


def test_review_by_single_keys_and_correct_a_result(visit, address):
    page = visit(address)
    sign_in(page, "/console/review/cars")
    for shown, key in (
        ("Fender Jaguar", "y"),
        ("Ledger 1", "s"),
        ("Ledger 2", "y"),
        ("No questions", "u"),
        ("Ledger 2", "n"),
    ):
        expect(page.get_by_role("heading", level=2)).to_contain_text(shown)
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("a.test/list2 does not belong.")

    page.goto("/?category=cars")
    expect(page.locator(".hit h2")).to_have_text(["Fender Jaguar", "Jaguar E-Type"])
    guitar = page.locator(".hit", has_text="Fender")
    guitar.get_by_text("Correct labels").click()
    guitar.get_by_role("button", name="Not cars").click()
    expect(page.locator(".hit h2")).to_have_text(["Jaguar E-Type"])
