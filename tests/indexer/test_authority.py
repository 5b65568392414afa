from indexer.authority import authority_of


def test_a_link_from_a_cited_page_is_worth_more():
    hub, favoured, plain = 0, 1, 2
    links = [(hub, [favoured]), (3, [plain]), *((fan, [hub]) for fan in range(4, 10))]
    authority = authority_of(10, links)
    assert authority.max() == 1
    assert authority[favoured] > authority[plain] > authority[3] == 0


def test_no_links_and_no_pages():
    assert authority_of(2, [(0, [])]).tolist() == [0, 0]
    assert authority_of(0, []).tolist() == []
