"""The structures on the pages of a ChemDraw document.

RDKit reads a label that ChemDraw has no structure for as a carbon, ignores brackets, and leaves out
what it cannot read. So it gets one structure at a time, with such labels marked.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from rdkit import Chem

from tadflow.errors import TadflowError
from tadflow.inputs.chirality import HAS_WEDGES
from tadflow.inputs.diagnosis import Rejected
from tadflow.inputs.drawings import LABEL, REPEATING_UNIT
from tadflow.inputs.records import Record

FIRST_MARK = 1000  # labelled atoms pass through RDKit as isotopes from this one up
CAPTION_REACH_POINTS = 60  # four bonds in the ACS style


def records(path: Path) -> Iterator[Record]:
    """A record for each structure, titled by its caption. Its `line` is its number in the file."""
    try:
        document = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise TadflowError(f"{path}: not valid CDXML ({error}); save it again") from error
    bracketed = {
        node
        for group in document.iter("bracketedgroup")
        for node in group.get("BracketedObjectIDs", "").split()
    }
    found = [
        (fragment, _caption(fragment, captions))
        for page in document.iter("page")
        for captions in [list(_on_page(page, "t"))]
        for fragment in _on_page(page, "fragment")
    ]
    for number, (fragment, caption) in enumerate(found, 1):
        yield Record(number, caption, partial(_molecule, fragment, document.attrib, bracketed))


def _on_page(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag == "group":
            yield from _on_page(child, tag)


def _text(element: Element) -> str:
    return " ".join("".join(run.text or "" for run in element.iter("s")).split())


def _points(element: Element, attribute: str) -> np.ndarray:
    """(points, 2), with y running down the page; none if the attribute is missing or damaged."""
    try:
        return np.array(element.get(attribute, "").split(), dtype=float).reshape(-1, 2)
    except ValueError:
        return np.empty((0, 2))


def _caption(fragment: Element, captions: list[Element]) -> str:
    """The nearest text that stands under the structure."""
    atoms = [point for node in fragment.findall("n") for point in _points(node, "p")]
    if not atoms:
        return ""
    (left, _), (right, bottom) = np.min(atoms, axis=0), np.max(atoms, axis=0)
    below = []
    for caption in captions:
        box = _points(caption, "BoundingBox" if "BoundingBox" in caption.attrib else "p")
        if len(box) and left <= box[:, 0].mean() <= right:
            below.append((box[:, 1].max() - bottom, _text(caption)))
    return min((pair for pair in below if 0 < pair[0] < CAPTION_REACH_POINTS), default=(0, ""))[1]


def _molecule(fragment: Element, style: dict[str, str], bracketed: set[str]) -> Chem.Mol:
    fragment = deepcopy(fragment)
    labels: list[str] = []
    for node in fragment.iter("n"):
        kind = node.get("NodeType", "Element")
        if kind == "LinkNode" or bracketed & {node.get("id"), fragment.get("id")}:
            raise Rejected(REPEATING_UNIT)
        label = "".join(map(_text, node.findall("t")))
        is_element = kind == "Element" and (not label or {"Element", "Isotope"} & {*node.attrib})
        if not is_element and kind != "ExternalConnectionPoint" and node.find("fragment") is None:
            node.attrib.pop("NodeType", None)
            node.set("Isotope", str(FIRST_MARK + len(labels)))
            labels.append(label or kind)

    document = Element("CDXML", style)
    ElementTree.SubElement(document, "page").append(fragment)
    try:
        (mol,) = Chem.MolsFromCDXML(ElementTree.tostring(document, "unicode"), False, False)
    except ValueError, RuntimeError:
        raise Rejected("this structure cannot be read from CDXML: export it as a molfile") from None
    for atom in mol.GetAtoms():
        if atom.GetIsotope() >= FIRST_MARK:
            atom.SetProp(LABEL, labels[atom.GetIsotope() - FIRST_MARK])
            atom.SetIsotope(0)
    if any(re.search("Wedge|Bold|Hash", bond.get("Display", "")) for bond in fragment.iter("b")):
        mol.SetBoolProp(HAS_WEDGES, True)
    return mol
