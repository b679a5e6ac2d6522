"""The exact searches: branch and bound for the least Q, and a full search for the worst ties."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import islice

from algui.search.bitsets import Bitsets, Cut, by_evenness
from algui.search.bounds import balanced_cost, huffman_cost
from algui.search.effort import MAX_MEMO_BYTES, Effort, ExhaustedError, RecursiveCall, run_recursion
from algui.search.tree import QueryTree

_ENTRY_BYTES = 150
_SAMPLE = 1_000
_SMALL_COSTS = tuple(map(balanced_cost, range(7)))


class _Search(ABC):
    """A search that remembers each set of labelings. That stays valid if it is cut short.

    When memory is full the small sets are forgotten, since they are quick to solve again.
    """

    def __init__(self, sets: Bitsets, effort: Effort) -> None:
        self._sets = sets
        self._effort = effort
        self._costs: dict[int, int] = {}
        """Exact for the sets in ``_choices``; a lower bound for the others."""
        self._choices: dict[int, int] = {}
        """For each solved set, one side of the query to ask."""
        size = len(sets.table)
        self._capacity = MAX_MEMO_BYTES // (_ENTRY_BYTES + (size + sets.total.bit_length()) // 7)
        self._held = 0
        """The cuts that unfinished calls hold."""
        self._steps_per_cut = 1 + size // (2_000 if sets.uniform else 20)

    def tree(self) -> QueryTree:
        """The tree that the search looks for. This is quick once its cost is known."""
        return self._sets.tree(self._choice)

    def _choice(self, members: int, sides: list[int]) -> int:
        """One side of the query to ask. Where all trees cost the same, it is greedy's query."""
        total = self._sets.mass(members)
        self._effort.spend(self._steps_per_cut)
        if members not in self._choices:
            self._exact_cost(members, total, sides)
        chosen = self._choices.get(members)
        return chosen or self._sets.evenest(self._sets.cuts(members, total, sides))[0][0]

    @abstractmethod
    def _exact_cost(self, members: int, total: int, sides: list[int]) -> int:
        """The exact cost of a set."""

    def _used(self) -> int:
        return len(self._costs) + len(self._choices) + self._held

    def _forget(self) -> None:
        """Drop the smaller three quarters of the sets; give up unless that frees enough."""
        sample = islice(self._costs, 0, None, 1 + len(self._costs) // _SAMPLE)
        sizes = sorted(map(int.bit_count, sample)) or [0]
        small = sizes[3 * len(sizes) // 4]
        for place, members in enumerate(list(self._costs)):
            if place % _SAMPLE == 0:
                self._effort.spend(_SAMPLE)
            if members.bit_count() <= small:
                self._choices.pop(members, None)
                del self._costs[members]
        if self._used() > self._capacity * 3 // 4:
            raise ExhaustedError

    def _cuts(self, members: int, total: int, sides: Iterable[int]) -> dict[int, int]:
        if self._used() > self._capacity:
            self._forget()
        cuts = self._sets.cuts(members, total, sides)
        self._effort.spend(len(cuts) * self._steps_per_cut)
        self._held += len(cuts)
        return cuts

    def _remember(self, members: int, cuts: dict[int, int], cost: int, chosen: int = 0) -> int:
        self._held -= len(cuts)
        mirror = self._sets.mirror(members)
        self._costs[mirror] = self._costs[members] = cost
        if chosen:
            self._choices[mirror] = self._sets.mirror(chosen)
            self._choices[members] = chosen
        return cost


class LeastCost(_Search):
    """The optimal tree or, if ``greedy``, the greedy tree with the best ties."""

    def __init__(self, sets: Bitsets, effort: Effort, *, greedy: bool = False) -> None:
        super().__init__(sets, effort)
        self._greedy = greedy
        self._balanced = [*map(balanced_cost, range(sets.total + 1))] if sets.uniform else []

    def below(self, limit: int) -> int:
        """The least cost if that is below ``limit``; otherwise a lower bound of at least that."""
        return self._below(self._sets.everything, self._sets.total, self._sets.columns, limit)

    def below_by_halves(self, limit: int, halves: Iterable[int]) -> int:
        """As ``below``, where the first query leaves one of ``halves`` or its mirror image."""
        total, costs = self._sets.total, []
        for half in halves:
            rest = self._below(half, total // 2, self._sets.columns, (limit - total + 1) // 2)
            costs.append(total + 2 * rest)
            limit = min(limit, costs[-1])
        return min(costs)

    def _exact_cost(self, members: int, total: int, sides: list[int]) -> int:
        # A limit near the cost prunes the most.
        floor, step = self._lower_bound(members, total), 1 + total // 64
        while (found := self._below(members, total, sides, floor + step)) >= floor + step:
            floor, step = found, 2 * step
        return found

    def _below(self, members: int, total: int, sides: list[int], limit: int) -> int:
        floor = self._lower_bound(members, total)
        if floor >= limit or self._solved(members):
            return floor
        return run_recursion(self._solve(members, total, floor, sides, limit))

    def _lower_bound(self, members: int, total: int) -> int:
        floor = self._costs.get(members)
        if floor is None:
            if self._balanced:
                return self._balanced[total]
            self._effort.spend(self._steps_per_cut)
            floor = self._costs[members] = huffman_cost(self._sets.weights(members))
        return floor

    def _solved(self, members: int) -> bool:
        """Whether a set's lower bound is its cost. Tiny sets have only one cost."""
        return members in self._choices or members.bit_count() <= (3 if self._balanced else 2)

    def _solve(
        self, members: int, total: int, floor: int, sides: Iterable[int], limit: int
    ) -> RecursiveCall:
        """As ``below``, for an unsolved set whose lower bound ``floor`` is below the limit."""
        balanced = self._balanced
        sides = self._cuts(members, total, sides)
        cuts = by_evenness(sides)
        if balanced:
            floor = max(floor, self._majority_path_bound(total, cuts))
            if floor >= limit:
                return self._remember(members, sides, floor)
        chosen, least = 0, None
        for light, mass in self._sets.evenest(sides) if self._greedy else cuts:
            rest = total - mass
            if balanced and (cost := total + balanced[mass] + balanced[rest]) >= limit:
                least = cost if least is None else min(least, cost)
                break
            heavy = light ^ members
            small, large = self._lower_bound(light, mass), self._lower_bound(heavy, rest)
            if total + small + large < limit and not self._solved(light):
                small = yield self._solve(light, mass, small, sides, limit - total - large)
                large = self._costs.get(heavy, large)  # It may be the mirror of the light side.
            if total + small + large < limit and not self._solved(heavy):
                large = yield self._solve(heavy, rest, large, sides, limit - total - small)
            cost = total + small + large
            if least is None or cost < least:
                least = cost
                if cost < limit:
                    chosen, limit = light, cost
                    if cost == floor:
                        break
        assert least is not None
        return self._remember(members, sides, least, chosen)

    def _majority_path_bound(self, total: int, cuts: list[Cut]) -> int:
        """A lower bound under equal weights, for sets that no query halves.

        Follow the majority's answers. No query is asked twice on that path, and none cuts off more
        there than it does here (as in Lemma 6), so the path is at best the cuts in this order.
        """
        cost, balanced = 0, self._balanced
        for _, mass in cuts:
            if mass + mass + 1 >= total:
                break
            cost += total + balanced[mass]
            total -= mass
        return cost + balanced[total]


class WorstTies(_Search):
    """The greedy tree with the worst ties."""

    def cost(self) -> int:
        return self._exact_cost(self._sets.everything, self._sets.total, self._sets.columns)

    def cost_by_halves(self, halves: Iterable[int]) -> int:
        """As ``cost``, where the first query leaves one of ``halves`` or its mirror image."""
        total, columns = self._sets.total, self._sets.columns
        return total + 2 * max(self._exact_cost(half, total // 2, columns) for half in halves)

    def _exact_cost(self, members: int, total: int, sides: list[int]) -> int:
        known = self._known(members, total, sides)
        return run_recursion(self._solve(members, total, sides)) if known is None else known

    def _known(self, members: int, total: int, sides: Iterable[int]) -> int | None:
        """The cost of a set, if it takes no search."""
        if self._sets.uniform and total < len(_SMALL_COSTS):
            if total <= 3:
                return _SMALL_COSTS[total]
            # Most sets are this small. A query that halves one leaves sides that ties cannot hurt.
            halves = total // 2, total - total // 2
            for side in sides:
                if (side & members).bit_count() in halves:
                    return _SMALL_COSTS[total]
        if not total or members.bit_count() <= 2:
            return total * (members.bit_count() - 1)
        return self._costs.get(members)

    def _solve(self, members: int, total: int, sides: Iterable[int]) -> RecursiveCall:
        sides = self._cuts(members, total, sides)
        most, chosen = -1, 0
        for light, mass in self._sets.evenest(sides):
            cost = total
            for side in ((light, mass), (light ^ members, total - mass)):
                known = self._known(*side, sides)
                cost += (yield self._solve(*side, sides)) if known is None else known
            if cost > most:
                most, chosen = cost, light
        return self._remember(members, sides, most, chosen)
