import pytest

from operations import thesaurus


@pytest.mark.both_databases
def test_the_first_source_counts_and_added_entries_go_before_it(collection, tmp_path):
    def related():
        return [(entry.related, entry.relation) for entry in thesaurus.entries_of(collection, "dogs")]

    (tmp_path / "mine.txt").write_text("dog => pug, hound")
    (tmp_path / "general.txt").write_text("# narrower\ndog => pug, beagle")
    thesaurus.load(collection, [tmp_path / "mine.txt", tmp_path / "general.txt"])
    assert related() == [("pug", "synonym"), ("hound", "synonym"), ("beagle", "narrower")]
    thesaurus.add_entries(collection, "dog => mutt, beagle\ndog => mutt")
    assert related() == [("mutt", "synonym"), ("beagle", "synonym"), ("pug", "synonym"), ("hound", "synonym")]
