"""The one way things are paired: strict keys first, looser keys on what is left, each item used once."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
Key = Callable[[T], Hashable | None]  # None: the item sits this pass out
_MOST_TRIED = 50  # candidates for one item, which keeps a huge change linear


class Pairing(Generic[T]):
    """The pairs that were found so far, and the items of each side that are left."""

    def __init__(self, old: Iterable[T], new: Iterable[T]) -> None:
        # Dictionaries, as ordered sets: what is still unpaired.
        self.old = dict.fromkeys(old)
        self.new = dict.fromkeys(new)
        self.pairs: list[tuple[T, T]] = []

    def join(self, old: T, new: T) -> None:
        del self.old[old], self.new[new]
        self.pairs.append((old, new))

    def groups(self, old_key: Key[T], new_key: Key[T] | None = None) -> Iterator[tuple[list[T], list[T]]]:
        """The unpaired items of both sides that share a key."""
        if self.old and self.new:
            olds, news = _grouped(self.old, old_key), _grouped(self.new, new_key or old_key)
            yield from ((olds[key], group) for key, group in news.items() if key in olds)

    def by(self, old_key: Key[T], new_key: Key[T] | None = None, *, unique: bool = False) -> None:
        """Pairs the items of one key in order; with `unique`, only where each side has exactly one."""
        for olds, news in self.groups(old_key, new_key):
            if not unique or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self.join(old, new)

    def where(self, key: Key[T], fits: Callable[[T, T], bool]) -> None:
        """Pairs each new item with the first old one of its key for which `fits(old, new)` holds."""
        for olds, news in self.groups(key):
            waiting = deque(olds)
            for new in news:
                for old in islice(waiting, _MOST_TRIED):
                    if fits(old, new):
                        waiting.remove(old)
                        self.join(old, new)
                        break


def _grouped(items: Iterable[T], key: Key[T]) -> dict[Hashable, list[T]]:
    groups = defaultdict(list)
    for item in items:
        if (value := key(item)) is not None:
            groups[value].append(item)
    return groups
