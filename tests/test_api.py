"""The public API explains itself, and docs/api.md shows its real signatures."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import algui
from algui.session.certificate import Certificate
from algui.session.checks import SpotReport
from algui.session.trees import Node, Tree

PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
POOL_METHODS = ("from_texts", "from_images", "from_table")
INTERNAL_KEYWORDS = {"Pool": {"about", "items", "table", "encoding", "notes"}}


def public_members(owner):
    return {name: getattr(owner, name) for name in vars(owner) if not name.startswith("_")}


NAMES = {name: getattr(algui, name) for name in algui.__all__}
NAMES |= {name: getattr(algui.Pool, name) for name in POOL_METHODS}
for owner in (algui.Session, Tree, Node):
    members = public_members(owner).items()
    NAMES |= {n: m for n, m in members if inspect.isfunction(m) or isinstance(m, property)}
CALLS = {
    name: value
    for name, value in NAMES.items()
    if callable(value) and value not in (algui.InputError, algui.Status)
}


def section(docstring, title):
    """The names that a numpydoc section describes."""
    body = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", docstring, re.M | re.S)
    heads = re.findall(r"^(\S.*?)(?: :.*)?$", body[1], re.M) if body else []
    return {name.strip(" *") for head in heads for name in head.split(",")}


def parameters(value):
    return {n: p for n, p in inspect.signature(value).parameters.items() if n != "self"}


@pytest.mark.parametrize("name", NAMES)
def test_each_name_has_a_docstring_and_is_on_the_page(name):
    assert inspect.getdoc(NAMES[name])
    assert re.search(rf"`(\w+\.)?{name}\b", PAGE)


@pytest.mark.parametrize("name", CALLS)
def test_each_parameter_is_explained(name):
    wanted = parameters(CALLS[name]).keys() - INTERNAL_KEYWORDS.get(name, set())
    assert section(inspect.getdoc(CALLS[name]), "Parameters") >= wanted


@pytest.mark.parametrize("result", [Certificate, SpotReport, Tree])
def test_each_attribute_of_a_result_is_explained(result):
    fields = {name for name in result.__dataclass_fields__ if not name.startswith("_")}
    assert section(inspect.getdoc(result), "Attributes") >= fields


def mismatches(page):
    """The calls in a page's code spans that do not fit the real signature."""
    wrong = []
    for name, inside in re.findall(r"`(?:\w+\.)?(\w+)\(([^`]*)\)`", page):
        if name not in CALLS or '"' in inside.partition("=")[0]:
            continue
        shown = ast.parse(f"def f({inside.replace('...', '**more')}): pass").body[0].args
        real = parameters(CALLS[name])
        by_place = [n for n, p in real.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
        defaults = [
            *zip(shown.args[::-1], shown.defaults[::-1], strict=False),
            *zip(shown.kwonlyargs, shown.kw_defaults, strict=True),
        ]
        if [a.arg for a in shown.args] != by_place[: len(shown.args)] or any(
            a.arg not in real or real[a.arg].default != ast.literal_eval(d) for a, d in defaults
        ):
            wrong.append(f"{name}({inside})")
    return wrong


def test_the_page_shows_the_real_signatures():
    assert mismatches(PAGE) == []
    wrong = ["`tree(ties='first')`", "`tree(*, ties='best')`", "`answer(positive, row)`"]
    assert all(map(mismatches, wrong))


def test_the_page_lists_each_setting_with_its_default():
    shown = dict(re.findall(r"^\| `(\w+)` \| `([^`]+)` \|", PAGE, re.M))
    settings = dict(list(parameters(algui.Session).items())[1:])
    assert {name: ast.literal_eval(shown[name]) for name in settings} == {
        name: part.default for name, part in settings.items()
    }
