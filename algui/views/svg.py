"""Makes the SVG that Qt writes look the same in every renderer."""

import math
import re
from xml.etree import ElementTree

_SVG = "http://www.w3.org/2000/svg"
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"
_PAIR = re.compile(rf"({_NUMBER}),({_NUMBER})")
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def portable(svg: bytes) -> bytes:
    """The same drawing with a fallback font, and without ``non-scaling-stroke``.

    Plots draw in data units with pens of a fixed width. Renderers that lack that effect stretch
    such a stroke into a block, so its shape is put into pixels instead.
    """
    root = ElementTree.fromstring(_NOT_XML.sub(b" ", svg))
    for element in root.iter():
        if family := element.get("font-family"):
            element.set("font-family", f"{family}, Helvetica, Arial, sans-serif")
    for group in root.iter(f"{{{_SVG}}}g"):
        fixed = [s for s in group if s.attrib.pop("vector-effect", "") == "non-scaling-stroke"]
        if fixed and (transform := group.attrib.pop("transform", "")):
            for shape in group:
                if shape in fixed:
                    _put_into_pixels(shape, transform, float(group.get("stroke-width", 1)))
                else:
                    shape.set("transform", transform)
    for outline in root.iterfind(f".//{{{_SVG}}}clipPath/*"):
        outline.attrib.pop("vector-effect", "")
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document


def _put_into_pixels(shape: ElementTree.Element, transform: str, stroke: float) -> None:
    a, b, c, d, e, f = map(float, re.findall(_NUMBER, transform))

    def moved(pair: re.Match[str]) -> str:
        x, y = map(float, pair.groups())
        return f"{a * x + c * y + e:.2f},{b * x + d * y + f:.2f}"

    if shape.tag == f"{{{_SVG}}}rect":
        x, y, width, height = (float(shape.attrib.pop(n)) for n in ("x", "y", "width", "height"))
        shape.tag = f"{{{_SVG}}}polygon"
        shape.set("points", f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")
    for name in ("d", "points"):
        if name in shape.attrib:
            shape.set(name, _PAIR.sub(moved, shape.attrib[name]))
            return
    # What is left is a round marker, which is scaled alike in both directions.
    shape.set("transform", transform)
    shape.set("stroke-width", f"{stroke / math.sqrt(abs(a * d - b * c) or 1):g}")
