import psutil

from crawler.parser_pool import ParserPool
from preprocessor.errors import Unreadable
from preprocessor.page import Source


def source(name, body):
    return Source(f"http://site.test/{name}", body.encode(), {"content-type": "text/html"})


def test_results_keep_their_order_and_faults_name_their_page():
    items = [source(number, f"<title>{number}</title>") for number in range(100)]
    items[40:42] = Unreadable("line 41"), source("deep", "<div>" * 50_000)
    with ParserPool() as pool:
        results = list(pool.parse_all(items))
    assert str(results[40]) == "line 41"
    assert str(results[41]).startswith("http://site.test/deep: ")
    assert [result.page.title for result in results[42:]] == [str(number) for number in range(42, 100)]


def test_the_death_of_a_parser_loses_no_page():
    batch = [source(name, f"<title>{name}</title>") for name in "ab"]
    with ParserPool() as pool:
        pool.submit(batch).result()
        [child] = [each for each in psutil.Process().children() if "crawler.parser_process" in each.cmdline()]
        child.kill()
        assert [result.page.title for result in pool.submit(batch).result()] == ["a", "b"]
