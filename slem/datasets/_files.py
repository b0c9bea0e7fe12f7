"""From a path to bytes, and from bytes to text."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from pathlib import Path

from slem.datasets._limits import require_content

OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods) or a zip archive: save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls): save it as CSV",
    b"PAR1\x15": "a Parquet file: read it with pandas.read_parquet",
    b"%PDF-": "a PDF: export the table as CSV",
    b"BZh91AY": "compressed with bzip2: unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz: unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd: unpack it, or use gzip",
}

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if it is gzipped."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; pass one file in it.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file at {path.resolve()}.")
    require_content(path.stat().st_size, "holds")
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = _unpack(content)
    if not content:
        raise ValueError("the file is empty.")
    for signature, advice in OTHER_FORMATS.items():
        if content.startswith(signature):
            raise ValueError(f"the file is {advice}.")
    return content


def _unpack(packed: bytes) -> bytes:
    try:
        # An archive's own record of its size wraps at 4 GB. So count first, keeping nothing.
        with gzip.open(io.BytesIO(packed)) as archive:
            while archive.read(2**22):
                require_content(archive.tell(), "unpacks to at least")
        return gzip.decompress(packed)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the gzip archive is truncated or damaged ({error}).") from error


def decode(content: bytes, encoding: str | None) -> str:
    """Return the text, with one kind of line end and one spelling of each accent."""
    encoding = encoding or _guess_encoding(content)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is not a text encoding.") from None
    except UnicodeDecodeError as error:
        raise ValueError(
            f"byte {error.start} is not valid {encoding} ({error.reason}). The file is truncated, "
            "or in another encoding: name it with encoding=..."
        ) from error
    # Files that were joined end to end have byte-order marks in the middle too.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"line {line} holds a NUL character. The file is damaged, is not text, or needs "
            "encoding=..."
        )
    if not text.strip():
        raise ValueError("the file is empty.")
    return unicodedata.normalize("NFC", text)


def _guess_encoding(content: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    # In UTF-16, every other byte of a digit, a separator or a Latin letter is zero.
    even, odd = content[:2000:2].count(0), content[1:2000:2].count(0)
    if abs(even - odd) > len(content[:2000]) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        # Western European words have an accent here and there. A run of high bytes is another
        # script, and a valid multi-byte character among them is damaged UTF-8.
        other_script = re.search(rb"[\x80-\xff]{4}", content)
        if not other_script and content.decode("utf-8", "ignore").isascii():
            return "cp1252"
    return "utf-8"
