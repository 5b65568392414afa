"""Exact counts, from the engine's one count for each group of pages."""

from collections import Counter
from functools import lru_cache

from indexer.engine import COUNTED_SITES, Found
from indexer.marks import Group
from search_api.results import Count, Facets

_decode = lru_cache(maxsize=65_536)(Group.decode)


def facets_of(found: Found, categories: dict[str, list[int]]) -> Facets:
    names_of: dict[int, list[str]] = {}
    for name, model_ids in categories.items():
        for model_id in model_ids:
            names_of.setdefault(model_id, []).append(name)
    names: Counter[str] = Counter()
    languages: Counter[str] = Counter()
    types: Counter[str] = Counter()
    for encoded, count in found.groups.items():
        group = _decode(encoded)
        languages[group.language] += count
        types[group.type] += count
        for name in {name for model_id in group.models for name in names_of.get(model_id, ())}:
            names[name] += count
    return Facets(_largest(names), _largest(found.sites)[:COUNTED_SITES], _largest(languages), _largest(types))


def _largest(counts: dict[str, int]) -> list[Count]:
    return [Count(name, count) for name, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])) if name]
