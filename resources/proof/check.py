"""Check proof.json, which lies beside this file. Run: python check.py

To check a proof that is elsewhere, run: python check.py FILE

It needs only Python's standard library, and trusts nothing in the proof but the points and the
weights. It lists the labelings again, follows both trees, and searches for a better tree.
All arithmetic is exact.

A tree is written in preorder: the point that is asked, the subtree of a negative answer, and then
that of a positive one. A leaf is null. The cost of a tree is its sum of weights times leaf depths,
and Q is that cost over the total weight.
"""

# ruff: noqa: B905 (zip has no "strict" before Python 3.10)
import heapq
import json
import sys
from fractions import Fraction
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path


def require(condition, complaint):
    if not condition:
        raise ValueError(complaint)


def line_labelings(points):
    """Every labeling that a line makes, as a text with a 0 or 1 for each point.

    A line that separates two classes can be moved until it touches a point of each. Along it, the
    points that it touches then change class once. So it is enough to try those lines and cuts.
    """
    found = {"0" * len(points), "1" * len(points)}
    for (ax, ay), (bx, by) in permutations(points, 2):
        dx, dy = bx - ax, by - ay
        places = [(dx * (y - ay) - dy * (x - ax), dx * (x - ax) + dy * (y - ay)) for x, y in points]
        for flip in (False, True):
            labels = (side > 0 if side else (along > 0) != flip for side, along in places)
            found.add("".join("01"[label] for label in labels))
    return found


def threshold_labelings(points):
    """Every labeling that calls the points from some place on positive."""
    require(any(len(set(axis)) == 1 for axis in zip(*points)), "the points are not on one axis")
    return {"0" * len(points)} | {"".join("01"[p >= cut] for p in points) for cut in points}


class Game:
    """A set of labelings is an integer, whose bit i stands for labeling i."""

    def __init__(self, labelings, weights):
        self.weights = weights
        self.equal = len(set(weights)) == 1
        self.everything = (1 << len(labelings)) - 1
        self.positive = [int("".join(column)[::-1], 2) for column in zip(*labelings)]
        self.proven = {}  # No tree of the set costs less than this.
        self.solved = set()  # The sets for which some tree costs just that.

    def members(self, left):
        return [w for w, bit in zip(self.weights, reversed(bin(left))) if bit == "1"]

    def mass(self, left):
        return bin(left).count("1") * self.weights[0] if self.equal else sum(self.members(left))

    def splits(self, left):
        """Each way in which a query divides the set, as (lesser mass, side), most even first."""
        total = self.mass(left)
        sides = {min(left & column, left & ~column) for column in self.positive} - {0}
        masses = ((self.mass(side), side) for side in sides)
        return sorted(((min(mass, total - mass), side) for mass, side in masses), reverse=True)

    def tree_cost(self, tree, greedy):
        """The cost of a tree, which must identify every labeling."""
        cost, waiting = 0, [self.everything]
        for point in tree:
            require(waiting, "a tree has too many nodes")
            left = waiting.pop()
            if point is None:
                require(left & (left - 1) == 0, "a leaf holds several labelings")
                continue
            require(type(point) is int and 0 <= point < len(self.positive), "no such point")
            yes, no = left & self.positive[point], left & ~self.positive[point]
            require(yes and no, "a tree asks about a point whose label is known")
            if greedy:
                evenness = min(self.mass(yes), self.mass(no))
                require(evenness == self.splits(left)[0][0], "a greedy query is not the most even")
            cost += self.mass(left)
            waiting += [yes, no]
        require(not waiting, "a tree has too few nodes")
        return cost

    @cache  # noqa: B019 (one game lasts as long as the program)
    def greedy_cost(self, left, choose):
        """Greedy's cost with its best ties if choose is min, and with its worst if it is max."""
        splits = self.splits(left)
        costs = [
            self.mass(left) + self.greedy_cost(side, choose) + self.greedy_cost(left ^ side, choose)
            for evenness, side in splits
            if evenness == splits[0][0]
        ]
        return choose(costs, default=0)

    def floor(self, left):
        """A lower bound on the cost: what is proven, or else the cost of Huffman's code."""
        if left in self.proven:
            return self.proven[left]
        equal = self.weights[:1] * bin(left).count("1")
        return huffman_cost(tuple(equal if self.equal else sorted(self.members(left))))

    def least_cost(self, left, limit):
        """The least cost of a tree if it is below the limit; else a bound of at least the limit."""
        floor = self.floor(left)
        if floor >= limit or left in self.solved or left & (left - 1) == 0:
            return floor
        total, costs = self.mass(left), []
        for _, side in self.splits(left):
            first = self.least_cost(side, limit - total - self.floor(left ^ side))
            costs.append(total + first + self.least_cost(left ^ side, limit - total - first))
            if costs[-1] < limit:
                limit = costs[-1]
                self.solved.add(left)
        self.proven[left] = min(costs)
        return min(costs)


@lru_cache(maxsize=100_000)
def huffman_cost(ascending_weights):
    heap, cost = list(ascending_weights), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    return cost


def check_labelings(proof):
    labelings, kind = proof["labelings"], proof["hypotheses"]
    require(len(set(labelings)) == len(labelings) > 0, "a labeling is listed twice")
    if kind == "table":
        require(proof["points"] is None, "a table of hypotheses has no points")
        require(len(set(map(len, labelings))) == 1, "the labelings differ in length")
        require(set("".join(labelings)) <= set("01"), "a label is neither 0 nor 1")
        return f"{len(labelings)} labelings of a table, taken as given."
    points = [(Fraction(x), Fraction(y)) for x, y in proof["points"]]
    require(len(set(points)) == len(points), "a point is listed twice")
    expected = {"linear": line_labelings, "thresholds": threshold_labelings}[kind](points)
    require(set(labelings) == expected, "the labelings are not those of the points")
    return f"{len(points)} points have these {len(labelings)} labelings ({kind})."


def check(proof):
    """The statements that hold. Raises ValueError at the first that does not."""
    about_labelings = check_labelings(proof)
    weights, ties = proof["weights"], proof["greedy"]["ties"]
    require(len(weights) == len(proof["labelings"]), "each labeling needs one weight")
    require(all(type(w) is int and w >= 0 for w in weights) and any(weights), "a weight is bad")
    game, total = Game(proof["labelings"], weights), sum(weights)
    require(proof["prior"] == ("uniform" if game.equal else "weights"), "the prior is misnamed")
    cost = {}
    for name in ("greedy", "optimal"):
        cost[name] = game.tree_cost(proof[name]["tree"], greedy=name == "greedy")
        stated = Fraction(proof[name]["Q"])
        require(stated == Fraction(cost[name], total), f"the {name} tree's Q is not {stated}")
    if ties == "first":
        require(proof["greedy"]["tree"] == first_ties(game), "these are not the first ties")
    else:
        extreme = game.greedy_cost(game.everything, {"best": min, "worst": max}[ties])
        require(extreme == cost["greedy"], f"these are not the {ties} ties")
    least = game.least_cost(game.everything, cost["optimal"])
    require(least >= cost["optimal"], "there is a better tree than the optimal one")
    gap = Fraction(cost["greedy"], cost["optimal"]) if cost["optimal"] else 1
    require(Fraction(proof["gap"]) == gap, "the gap is not the ratio of the two Q")
    return [
        about_labelings,
        f"The prior is {'uniform' if game.equal else 'given by the weights'}.",
        f"Greedy with its {ties} ties has Q = {cost['greedy']}/{total}.",
        f"The optimal tree has Q = {cost['optimal']}/{total}, and no tree has less.",
        f"The gap is {cost['greedy']}/{cost['optimal']} = {float(gap):.4f}.",
    ]


def first_ties(game):
    """The greedy tree whose ties go to the lowest point."""
    tree, waiting = [], [game.everything]
    while waiting:
        left = waiting.pop()
        splits = game.splits(left)
        even = {side for evenness, side in splits if evenness == splits[0][0]}
        tied = (
            p for p, column in enumerate(game.positive) if even & {left & column, left & ~column}
        )
        tree.append(point := next(tied, None))
        if point is not None:
            waiting += [left & game.positive[point], left & ~game.positive[point]]
    return tree


if __name__ == "__main__":
    sys.setrecursionlimit(20_000)
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("proof.json")
    try:
        statements = check(json.loads(path.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, ZeroDivisionError) as error:
        sys.exit(f"FAILED: {error}")
    print(*statements, "The proof holds.", sep="\n")
