"""Getting pages in: from the web with Scrapy, or from files."""
