"""From a path to bytes, and from bytes to text, within the memory that there is.

A small file can stand for a huge table, if it is sparse or compressed, so each reader asks here
before it allocates.
"""

import gzip
import io
import re
import unicodedata
import zlib
from pathlib import Path

from slem._core.memory import require_memory

_RESAVE = "Run s = load('old.mat'); save('new.mat', '-v7', '-struct', 's') in MATLAB or Octave"
_OCTAVE_TYPE = rb"[#%] type: .*(?:matrix|scalar|struct|cell|string|range|bool)"
# How each format that cannot be read begins.
OTHER_FORMATS = {
    rb"PAR1\x15": "a Parquet file: read it with pandas.read_parquet",
    rb"%PDF-": "a PDF: export the table as CSV",
    rb"BZh91AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed with bzip2, xz or zstd: unpack it",
    # HDF5's signature may follow any header of 512 bytes, whichever version that claims.
    rb"MATLAB 7\.3|(?s:.{512})?\x89HDF\r\n\x1a\n": f"in MATLAB's v7.3 (HDF5) format. {_RESAVE}",
    rb"(?:[#%].*\n){0,3}[#%] name: \w+\r?\n" + _OCTAVE_TYPE: f"in Octave's text format. {_RESAVE}",
    rb"Octave-1-[LB]": f"in Octave's binary format. {_RESAVE}",
}
USUAL_ENCODINGS = (
    "Name its encoding: encoding='cp1252' for Excel's CSV on Western Windows, 'cp1250' in Central "
    "Europe, 'cp1251' for Cyrillic, or 'utf-16' for Excel's Unicode text"
)
# The floats of 8 bytes to allow for each cell, with the copies that reading and preparing it take.
NUMBER_CELL, TEXT_CELL = 8, 20
_WAY_OUT = "Use fewer rows or columns, or set SLEM_MEMORY_GB if the machine has more."


def require_content(n_bytes: int) -> None:
    """Refuse content that is too long. Reading takes about a float for each of its bytes."""
    require_memory(n_bytes, f"reading at least {n_bytes / 1e6:,.1f} MB", _WAY_OUT)


def require_table(n_rows: int, n_columns: int, per_cell: int = NUMBER_CELL) -> None:
    """Refuse a table that is too large once every cell is written out."""
    size = f"reading a table of {n_rows:,} × {n_columns:,}"
    require_memory(per_cell * n_rows * n_columns, size, _WAY_OUT)


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if it is gzipped."""
    require_content(path.resolve().stat().st_size)  # so that an error shows the whole path
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = _unpack(content)
    if not content:
        raise ValueError("the file is empty.")
    for signature, advice in OTHER_FORMATS.items():
        if re.match(signature, content):
            raise ValueError(f"the file is {advice}.")
    return content


def _unpack(packed: bytes) -> bytes:
    try:
        # An archive's own record of its size wraps at 4 GB. So count first, keeping nothing.
        with gzip.open(io.BytesIO(packed)) as archive:
            while archive.read(2**22):
                require_content(archive.tell())
        return gzip.decompress(packed)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the gzip archive is truncated or damaged ({error}).") from error


def decode(content: bytes, encoding: str | None) -> str:
    """Return the text, with one kind of line end and one spelling of each accent."""
    encoding = encoding or "utf-8"
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is not a text encoding.") from None
    except UnicodeDecodeError as error:
        line = len((content[: error.start] + b".").splitlines())
        raise ValueError(
            f"line {line} is not valid {encoding}. {USUAL_ENCODINGS}. Or the file is truncated."
        ) from error
    # Files that were joined end to end have byte-order marks in the middle too.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"line {line} holds a NUL character. If it is text: {USUAL_ENCODINGS}.")
    return unicodedata.normalize("NFC", text)
