"""Other crawlers, set up as their documentation advises. They take text and links, and store nothing.

Usage: python -m benchmarks.speed.crawl_peers crawlspider|crawlee|ceiling URL...  (prints the number of pages)
"""

import asyncio
import re
import sys

CONNECTIONS = 16


def with_scrapy(spider: type, seeds: list[str]) -> int:
    from scrapy.crawler import AsyncCrawlerProcess

    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": CONNECTIONS, "LOG_ENABLED": False, "COOKIES_ENABLED": False}
    process = AsyncCrawlerProcess(settings | {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False})
    crawler = process.create_crawler(spider)
    process.crawl(crawler, start_urls=seeds)
    process.start()
    return crawler.stats.get_value("item_scraped_count")


def crawlspider(seeds: list[str], wanted: re.Pattern[str]) -> int:
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule

    class Stock(CrawlSpider):
        name = "stock"
        rules = (Rule(LinkExtractor(allow=wanted), callback="parse_page", follow=True),)

        def parse_page(self, response):
            yield {"text": " ".join(response.xpath("//body//text()").getall())}

    return with_scrapy(Stock, seeds)


def ceiling(seeds: list[str], wanted: re.Pattern[str]) -> int:
    from ada_url import join_url
    from scrapy import Request, Spider
    from selectolax.lexbor import LexborHTMLParser

    seen = set(seeds)

    class Tuned(Spider):
        name = "tuned"

        def parse(self, response):
            tree = LexborHTMLParser(response.body)
            yield {"text": tree.text(separator=" ")}
            for written in {(node.attributes["href"] or "").partition("#")[0] for node in tree.css("a[href]")}:
                if written.endswith(".html") and (url := join_url(response.url, written)) not in seen:
                    seen.add(url)
                    if wanted.match(url):
                        yield Request(url, dont_filter=True)

    return with_scrapy(Tuned, seeds)


def crawlee(seeds: list[str], wanted: re.Pattern[str]) -> int:
    from crawlee import ConcurrencySettings
    from crawlee.crawlers import ParselCrawler
    from crawlee.storage_clients import MemoryStorageClient

    async def run() -> int:
        concurrency = ConcurrencySettings(CONNECTIONS, CONNECTIONS, desired_concurrency=CONNECTIONS)
        crawler = ParselCrawler(
            storage_client=MemoryStorageClient(), concurrency_settings=concurrency, configure_logging=False
        )

        @crawler.router.default_handler
        async def handle(context) -> None:
            " ".join(context.selector.xpath("//body//text()").getall())
            await context.enqueue_links(include=[wanted])

        return (await crawler.run(seeds)).requests_finished

    return asyncio.run(run())


PEERS = {"crawlspider": crawlspider, "crawlee": crawlee, "ceiling": ceiling}

if __name__ == "__main__":
    name, *urls = sys.argv[1:]
    folders = "|".join(re.escape(url.rpartition("/")[0]) for url in urls)
    print(PEERS[name](urls, re.compile(rf"(?:{folders})/[^#?]*\.html(?:#.*)?$")))
