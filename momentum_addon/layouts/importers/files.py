"""What every reader shares: its limits, and getting at a file's content."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ...common.findings import MomentumError

MAX_BYTES = 100_000_000
MAX_POINTS = 500_000  # of a map or a drawing
MAX_ROWS = 4_000_000  # of a table or a recording
MAX_PIECES = 2_000
EMBEDDED = re.compile(rb";base64,[\w\s+/=&#;]*")


def read_bytes(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size, MAX_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise MomentumError(f"Cannot read the file: {error.strerror}") from error


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise MomentumError(f"The file is larger than the limit, {limit // 10**6} MB")


def xml_elements(
    path: Path, root_name: str, limit: int = MAX_BYTES
) -> Iterator[ElementTree.Element]:
    """Yields each element as it ends, and so the root last. Tags lose their namespaces."""
    kind, content = root_name.upper(), read_bytes(path)
    if len(content) > limit:  # a drawing often holds the picture that it was traced from
        content = EMBEDDED.sub(b"", content)
    _check_size(len(content), limit)
    content = content.lstrip()
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(content)):
            element.tag = element.tag.rpartition("}")[2]
            yield element
    except (LookupError, ValueError) as error:
        declared = re.search(rb"encoding\W+([\w.-]+)", content[:200])
        name = declared[1].decode() if declared else "unknown"
        raise MomentumError(
            f"The file's encoding, {name}, cannot be read; save it as UTF-8"
        ) from error
    except ElementTree.ParseError as error:
        if "\ufffd" in content.decode("utf-8", "replace"):
            raise MomentumError(
                f"The file is not valid {kind}: {error}. Its encoding is not UTF-8; "
                "save it as UTF-8"
            ) from error
        raise MomentumError(f"The file is not valid {kind}: {error}") from error
    if element.tag.lower() != root_name:
        raise MomentumError(f"The file is not {kind}: it starts with <{element.tag[:40]}>")


def check_point_count(count: int, limit: int = MAX_POINTS) -> None:
    if count > limit:
        raise MomentumError(f"The file has more points than the limit, {limit:,}")


def check_piece_count(count: int) -> None:
    if count > MAX_PIECES:
        raise MomentumError(f"The file has more separate lines than the limit, {MAX_PIECES:,}")
