"""A small collection for the server's tests: three meanings of one word, a private page and a hostile one."""

from tests.support.pages import html, store_pages
from tests.support.search import Shelf

HOSTILE_TITLE = '<script>alert("title")</script>'
SECRET = "https://intranet.test/plans"


def jaguars(folder):
    shelf = Shelf(folder)
    shelf.add(
        {
            "cat": html("The jaguar", "<h1>The jaguar</h1><p>A jaguar hunts in the rainforest.</p>"),
            "owl": html("Barn owl", "An owl hunts voles at night."),
            "car": html("Jaguar E-Type", "The jaguar has a long bonnet and a big engine."),
            "https://b.test/guitar": html("Fender Jaguar", "This jaguar has six strings."),
            "https://b.test/de": html("Der Jaguar", "Der Jaguar ist eine Katze und lebt in den Wäldern.", lang="de"),
            'hostile?"><img src=x>': html(
                "&lt;script&gt;alert(&quot;title&quot;)&lt;/script&gt;", "&lt;img src=x onerror=alert(1)&gt; wombat"
            ),
        }
        | {f"list{number}": html(f"Ledger {number}", f"ledger entry{number}") for number in range(23)}
    )
    store_pages(shelf.collection, {"javascript:alert(1)": html("Imported file", "A wombat with no address.")})
    shelf.add({SECRET: html("Plans", "A secret jaguar takeover.")}, private=True)
    features = [{"text": text, "weight": 1} for text in ("takeover", "body: rainforest", "url: cat", "the")]
    shelf.label("animals/cats", ["cat", "https://b.test/de", SECRET], report={"learned": True, "features": features})
    shelf.label("animals/birds", ["owl"], report={"learned": True, "features": [{"text": "voles", "weight": 1}]})
    questions = [(shelf.ids[name], 0.5) for name in ("https://b.test/guitar", "list1", "list2")]
    shelf.label("cars", ["car"], report={"learned": True, "questions": questions})
    return shelf
