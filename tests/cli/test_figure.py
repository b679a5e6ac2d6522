from pathlib import Path

import pytest


def test_options_for_trees_give_a_figure_for_a_paper(algui):
    algui("figure example:hard-8 --ties worst --beside optimal --width 6in --depth 3 --out t.svg")
    drawing = Path("t.svg").read_text("utf-8")
    for part in ('width="432pt"', "Q = 294/50", "Q = 286/50", "below depth 3"):
        assert part in drawing


def test_pools_and_lessons_become_pages(algui):
    algui("figure example:hard-8 --ties worst --out pool.html")
    assert "Q = 294/50" in Path("pool.html").read_text("utf-8")
    algui("figure lesson:3 --out lesson.html")
    assert "<title>Why this query</title>" in Path("lesson.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("example:circle --width 6.5 --out out.svg", "6.5in"),
        ("example:circle --view canvas --depth 2 --out out.svg", "--depth does not apply"),
        ("example:circle --width 9cm --out out.html", "--width does not apply"),
        ("example:circle --strategy margin --ties best --out out.svg", "Only the greedy"),
        ("example:moons,m=20 --depth 2 --out out.svg", "smooth class"),
        ("example:circle,m=101 --out out.html", "100"),
        ("lesson:99 --out out.html", "4-circle"),
        ("lesson:1 --out out.svg", ".html"),
        ("lesson:1 --seed 3 --out out.html", "takes no options"),
        ("missing.toml --out out.html", "missing.toml"),
    ],
)
def test_a_figure_that_cannot_be_drawn_names_the_cause(algui, options, cause):
    assert cause in algui.refuses(f"figure {options}")
    assert not list(Path().glob("out.*"))
