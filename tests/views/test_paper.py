import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

from algui import InputError, Pool, example_pool
from algui.session.state import State
from algui.views.colors import LIGHT_COLORS
from algui.views.tree.paper import PaperOptions, paper_figure, parse_width, titled_tree
from tests import brute

HARD = [(8, 11), (3, 0), (11, 10), (0, 7), (10, 7), (8, 4), (3, 9), (2, 1), (0, 3), (4, 10)]
HARD += [(11, 8), (10, 11)]


def drawn(pool, *trees, **options):
    state = State(example_pool(pool) if isinstance(pool, str) else Pool(pool))
    titled = [titled_tree(state, name) for name in trees or [None]]
    sheet, fitted = paper_figure(state, titled, PaperOptions(**options), LIGHT_COLORS)
    return ElementTree.fromstring(sheet.svg("pt")), fitted


def texts(root):
    return [element.text for element in root.iterfind("{*}text")]


def text_box(element):
    """A box that the text surely fills, in any font."""
    x, y, size = (float(element.get(name)) for name in ("x", "y", "font-size"))
    width = size * sum(0.55 if c.isdigit() else 0.3 for c in element.text)
    left = x - width / 2 * (element.get("text-anchor") == "middle")
    return left, y - 0.75 * size, left + width, y


@pytest.mark.parametrize("width", [120, 240, 454])
@pytest.mark.parametrize(
    ("pool", "trees"), [(HARD, ["greedy"]), ("claim5,n=4", ["greedy", "optimal"])]
)
def test_type_is_legible_inside_the_width_and_never_overlaps(pool, trees, width):
    root, _ = drawn(pool, *trees, width=width)
    assert root.get("width") == f"{width}pt"
    assert min(float(text.get("font-size")) for text in root.iterfind("{*}text")) >= 7
    boxes = np.array([text_box(text) for text in root.iterfind("{*}text")])
    assert boxes.min() >= 0
    assert (boxes[:, 2:] <= list(map(float, root.get("viewBox").split()[2:]))).all()
    for a, b in itertools.combinations(boxes.tolist(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_hard_pool_of_twelve_points_fits_a_page_whole_with_its_gap():
    root, fitted = drawn(HARD, "worst-ties", "optimal", width=468, depth=12)
    assert fitted.depth is None
    assert {"Greedy, worst ties", "Optimal"} < set(texts(root))
    assert [text[:7] for text in texts(root) if text[0] == "Q"] == ["Q = 964", "Q = 922"]
    assert drawn(HARD, width=468)[1].depth is None


def test_a_cut_tree_counts_what_is_left_out_and_keeps_the_whole_q():
    root, _ = drawn("circle,m=8", depth=2)
    assert len(root.findall("{*}polygon")) == 4 + 1
    assert sum([int(text) for text in texts(root) if text.isdigit()][-4:]) == 58
    assert "Q = 352/58 = 6.069, worst case 8" in texts(root)


def test_leaves_are_named_by_their_positive_rows_or_by_their_own_names():
    points = [[0, 0], [4, 0], [4, 4], [0, 5]]
    names = [text for text in texts(drawn(points, names=True)[0]) if text[0] == "{"]
    spelled = [n.replace("0–2", "0, 1, 2").replace("1–3", "1, 2, 3") for n in names]
    spelled = [n.replace("0–3", "0, 1, 2, 3")[1:-1] for n in spelled]
    expected = [", ".join(map(str, np.flatnonzero(h))) for h in brute.labelings(points)]
    assert sorted(spelled) == sorted(expected)
    assert {"h0", "50%"} < set(texts(drawn("claim5,n=3")[0]))
    assert "h0" not in texts(drawn("claim5,n=3", names=False)[0])


def test_a_depth_that_cannot_be_legible_is_refused_with_one_that_can():
    with pytest.raises(InputError, match="its depth at most") as refusal:
        drawn("circle,m=16", width=120, depth=16)
    depth = int(str(refusal.value).split()[-1][:-1])
    assert drawn("circle,m=16", width=120, depth=depth)[1].depth == depth


def test_widths_take_units():
    assert list(map(parse_width, ["345", "5in", " 12,7 CM", "127mm"])) == pytest.approx(
        [345, 360, 360, 360]
    )
    for text, cause in [("6.5", "6.5in"), ("wide", "12cm"), ("nan", "no width"), ("9e9", "no")]:
        with pytest.raises(InputError, match=cause):
            parse_width(text)
