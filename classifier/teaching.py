"""One training from end to end: the collection in, and a model with its report out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from threadpoolctl import threadpool_limits

from classifier.features import names_of
from classifier.labels import EXAMPLE
from classifier.learning import learn
from classifier.lessons import MIN_PAGES, gather, read_features
from classifier.model import Model
from classifier.report import Report
from classifier.reporting import report_on
from store import samples
from store.categories import Method
from store.database import Database
from store.examples import Example

_NAMED_EXAMPLES = 30
TOO_LITTLE = (
    f"There are too few pages to learn from: that takes an example and {MIN_PAGES} other pages. "
    "The category will be trained once a crawl or an import brings enough."
)


@dataclass(frozen=True, slots=True)
class Outcome:
    model: Model | None
    report: Report
    scored: dict[tuple[int, int], float] = field(default_factory=dict)  # the sample, by page and version

    def probabilities(self, database: Database, versions: Mapping[int, int]) -> dict[int, float]:
        """For stored pages. Those that were in the sample need not be read again."""
        found = {page_id: self.scored.get((page_id, version), 0.0) for page_id, version in versions.items()}
        if self.model:
            unread = [page_id for page_id, version in versions.items() if (page_id, version) not in self.scored]
            for batch in read_features(database, unread):
                found |= zip(batch.ids, self.model.probabilities(batch.features).tolist(), strict=True)
        return found


def teach(database: Database, said: Sequence[Example], method: Method, check: Callable[[], None]) -> Outcome:
    lesson = gather(database, said)
    if lesson is None:
        return Outcome(None, Report(advice=[TOO_LITTLE]))
    with database.read() as connection:
        named = samples.tokenized(connection, lesson.ids[lesson.labels == EXAMPLE][:_NAMED_EXAMPLES].tolist())
    with threadpool_limits(1):  # BLAS's threads would spin on the cores that the folds need
        learned = learn(lesson, method, check)
        report = report_on(learned, names_of(named))
    sample = zip(learned.lesson.ids.tolist(), learned.lesson.versions.tolist(), strict=True)
    scored = dict(zip(sample, learned.probabilities.tolist(), strict=True))
    return Outcome(learned.model, report, scored)
