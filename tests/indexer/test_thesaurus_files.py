import pytest

from indexer.thesaurus_files import read_thesaurus
from preprocessor.errors import ScenthoundError


def read(path):
    return {(" ".join(entry.words), entry.relation, entry.related) for entry in read_thesaurus(path)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_solr_synonyms(tmp_path, encoding):
    lines = ["# drinks", "", "Café, coffee-shop|0.5,,  # a remark", r"a\,b => C#", "# Narrower", "dog => poodle, pug"]
    (tmp_path / "terms.txt").write_text("\r\n".join(lines), encoding)
    assert read(tmp_path / "terms.txt") == {
        ("cafe", "synonym", "coffee shop"),
        ("coffee shop", "synonym", "cafe"),
        ("a b", "synonym", "c#"),
        ("dog", "narrower", "poodle"),
        ("dog", "narrower", "pug"),
        ("poodle", "broader", "dog"),
        ("pug", "broader", "dog"),
    }


def test_a_legacy_letter_at_the_very_end(tmp_path):
    (tmp_path / "terms.txt").write_text("bar => café", "cp1252")
    assert read(tmp_path / "terms.txt") == {("bar", "synonym", "cafe")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a, b\nc =>\n", "line 2"),
        (b"a => b => c", "line 1"),
        (b"just\nwords\n", "no synonyms"),
        (b"PK\3\4\0\0\0\xff\xfe\1", "not a text file"),
        (",".join(map(str, range(300))).encode(), "more than 200"),
    ],
)
def test_bad_files_are_named(tmp_path, content, message):
    (tmp_path / "terms.txt").write_bytes(content)
    with pytest.raises(ScenthoundError, match=message):
        read(tmp_path / "terms.txt")


def test_wordnet_gives_each_words_commonest_sense(tmp_path):
    with pytest.raises(ScenthoundError, match="not WordNet"):
        read(tmp_path)
    for part in ("verb", "adj", "adv"):
        (tmp_path / f"index.{part}").touch()
        (tmp_path / f"data.{part}").touch()
    (tmp_path / "index.noun").write_text(
        "  1 a licence line\nskiff n 2 2 @ ~ 2 1 00000002 00000004\nshell n 2 0 2 1 00000005 00000002\n"
    )
    (tmp_path / "data.noun").write_text(
        "00000001 06 n 01 boat 0 000 | floats\n"
        "00000002 06 n 03 skiff 0 shell 0 small_boat 0 002 @ 00000001 n 0000 ~ 00000003 n 0000 | is small\n"
        "00000003 06 n 01 sampan 0 000 | has a roof\n"
        "00000004 06 n 02 skiff 0 flurry 0 000 | a little snow\n"
        "00000005 06 n 01 shell 0 000 | is hard\n"
    )
    assert read(tmp_path) == {
        ("skiff", "synonym", "small boat"),
        ("skiff", "broader", "boat"),
        ("skiff", "narrower", "sampan"),
    }
    (tmp_path / "data.noun").write_text("00000001 06 n 01 bo")
    with pytest.raises(ScenthoundError, match="damaged"):
        read(tmp_path)
