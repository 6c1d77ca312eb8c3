"""The ZIP archive of an Office file, unpacked within limits before any library parses it."""

import io
import zipfile
from collections.abc import Iterator

from groundrules.documents.document import MB

_MOST_TAGS = 10_000_000
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


class PastLimit(Exception):
    """Its text is the limit."""


def parts(data: bytes, most_bytes: int) -> Iterator[tuple[str, bytes]]:
    """The name and content of each part but the pictures. Any exception but `PastLimit` means damage."""
    archive, tags = zipfile.ZipFile(io.BytesIO(data)), 0
    if sum(part.file_size for part in archive.infolist()) > most_bytes:
        raise PastLimit(f"{most_bytes // MB} MB, once unpacked")
    for part in archive.infolist():
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("Office does not compress in this way")
        with archive.open(part) as stream:
            # With a size to read, no more is unpacked, even if the part lies about its own.
            content = stream.read(part.file_size + 1)
        if content.startswith(_PICTURES):
            continue
        if b"<!ENTITY" in content.replace(b"\0", b""):
            raise ValueError("Office declares no entities")
        if (tags := tags + content.count(b"<")) > _MOST_TAGS:
            raise PastLimit(f"{_MOST_TAGS:,} XML tags")
        yield part.filename, content
