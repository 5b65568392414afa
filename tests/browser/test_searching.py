import re

from playwright.sync_api import expect

from tests.support.jaguars import HOSTILE_TITLE


def test_search_filter_and_browse_on_a_phone_without_javascript(visit, address):
    page = visit(address, java_script_enabled=False, viewport={"width": 360, "height": 700})
    page.goto("/")
    page.get_by_role("searchbox").fill("jaguar")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".hit")).to_have_count(4)
    page.get_by_label("Categories").get_by_role("link", name="animals").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 results in animals")
    page.get_by_label("Filters").get_by_role("link", name="b.test").click()
    expect(page.locator(".hit h2")).to_have_text(["Der Jaguar"])

    shared = visit(address)
    shared.goto(page.url)
    expect(shared.locator(".hit h2")).to_have_text(["Der Jaguar"])

    page.get_by_role("link", name="Directory").click()
    page.get_by_role("link", name="birds").click()
    expect(page.locator(".hit h3")).to_have_text(["Barn owl"])
    page.get_by_role("link", name="Similar pages").click()
    expect(page.locator(".hits")).to_contain_text("The jaguar")


def test_suggestions_by_keyboard_and_by_mouse(visit, address):
    page = visit(address)
    page.goto("/directory")
    page.keyboard.type("/rainf")
    expect(page.get_by_role("option")).to_have_text(["rainforest"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("combobox")).to_have_value("rainf")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"\?q=rainforest$"))

    page.get_by_role("combobox").fill("womb")
    page.get_by_role("option", name="wombat").click()
    expect(page.get_by_role("link", name=HOSTILE_TITLE)).to_be_visible()
