"""What every reader shares: its limits, and getting at a file's content."""

from pathlib import Path
from xml.etree import ElementTree

from ...common.findings import MomentumError

MAX_BYTES = 50_000_000
MAX_POINTS = 500_000


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise MomentumError(f"Cannot read the file: {error.strerror}") from error
    if len(content) > limit:
        raise MomentumError(f"The file is larger than the limit, {limit // 10**6} MB")
    return content


def read_xml(path: Path, root_name: str, limit: int = MAX_BYTES) -> ElementTree.Element:
    """Returns a file's root element. Tags lose their namespaces."""
    kind = root_name.upper()
    try:
        root = ElementTree.fromstring(read_bytes(path, limit))
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # or an unknown encoding
        raise MomentumError(f"The file is not valid {kind}: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag.lower() != root_name:
        raise MomentumError(f"The file is not {kind}: it starts with <{root.tag[:40]}>")
    return root


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise MomentumError(f"The file has more points than the limit, {MAX_POINTS:,}")
