"""Sorting and ranking scores. Nearly all the time of a large job is spent in this file."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import Counter
from itertools import chain, compress, count, islice, repeat
from math import inf
from operator import eq, ne, sub

from .arithmetic import add_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_CHUNK = 8192  # This many floats stay in the processor's cache while they are sorted.
_PROBE = 2048


def count_scores(scores: list[float], floats: bool) -> tuple[list[float], list[int] | None]:
    """The distinct scores, rising, and how often each occurs; None if each occurs once.

    `floats` says that there are no ints among them. The list is ours to reorder.
    """
    if len(scores) > _PROBE and _heavily_tied(scores):
        counts = Counter(scores)
        distinct = sorted(counts)
        return distinct, list(map(counts.__getitem__, distinct))
    if floats and len(scores) > 8 * _CHUNK:
        _sort_chunks(scores)
    scores.sort()
    if not _has_ties(scores):
        return scores, None
    starts = _run_starts(scores)
    return list(map(scores.__getitem__, starts[:-1])), list(map(sub, starts[1:], starts))


def weigh_scores(
    scores: Sequence[float], weights: Sequence[float], whole: bool
) -> tuple[list[float], list[float]]:
    """The distinct scores, rising, and the total weight at each."""
    if len(scores) > _PROBE and _heavily_tied(scores):
        groups: dict[float, list[float]] = {score: [] for score in sorted(set(scores))}
        for score, weight in zip(scores, weights):
            groups[score].append(weight)
        return list(groups), [add_up(group, whole) for group in groups.values()]
    order = sorted(range(len(scores)), key=scores.__getitem__)
    scores, weights = list(map(scores.__getitem__, order)), list(map(weights.__getitem__, order))
    if not _has_ties(scores):
        return scores, weights
    starts = _run_starts(scores)
    runs = map(weights.__getitem__, map(slice, starts, starts[1:]))
    return list(map(scores.__getitem__, starts[:-1])), list(map(add_up, runs, repeat(whole)))


def _heavily_tied(scores: Sequence[float]) -> bool:
    """Whether a sample repeats itself so much that counting first leaves little to sort."""
    sample = scores[:: len(scores) // _PROBE]
    return len(set(sample)) < 0.95 * len(sample)


def _sort_chunks(scores: list[float]) -> None:
    """Sort each chunk, and lay its floats out afresh in that order.

    The full sort that follows then merges runs that lie side by side in memory, which spares it
    most of its cache misses.
    """
    for start in range(0, len(scores), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        scores[chunk] = array("d", sorted(scores[chunk])).tolist()


def _has_ties(rising: list[float]) -> bool:
    return any(map(eq, rising, islice(rising, 1, None)))


def _run_starts(rising: list[float]) -> list[int]:
    """Where each run of equal scores starts, and then the end of the last."""
    return [0, *compress(count(1), map(ne, rising, islice(rising, 1, None))), len(rising)]


def pack_scores(scores: list[float], floats: bool) -> Sequence[float]:
    """Eight bytes a score, in place of the 32 that a list takes, unless that would round one."""
    if floats:
        return array("d", scores)
    try:
        return array("q", scores)
    except (TypeError, OverflowError):
        return scores


def pack_counts(counts: Sequence[Any], whole: bool) -> Sequence[Any]:
    """The counts in the narrowest array that holds them."""
    for code in "BHIQ" if whole else "d":
        try:
            return array(code, counts)
        except OverflowError:
            continue
    return counts


def ranks(queries: Sequence[float], scores: Sequence[float]) -> tuple[list[int], list[int]]:
    """For each query, how many scores lie below it; and which queries equal a score.

    Both are distinct and rising.

    >>> ranks([0.2, 0.5, 0.9], [0.1, 0.5, 0.7])
    ([1, 1, 3], [1])
    """
    if len(queries) * 16 < len(scores):  # With few queries, most scores need never be read.
        below = list(map(bisect_left, repeat(scores), queries))
        return below, [i for i, at in enumerate(below) if queries[i] in scores[at : at + 1]]
    below, tied, passed = [], [], 0
    rest = chain(scores, [inf])
    upcoming = next(rest)
    for query in queries:
        while upcoming < query:
            upcoming = next(rest)
            passed += 1
        if upcoming == query:
            tied.append(len(below))
        below.append(passed)
    return below, tied
