"""The gate's artifacts, and their zip files, which are made and read in memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, cast

from baseline_gate.github.values import slug
from baseline_gate.model.errors import GateError

MEGABYTE = 1 << 20


@dataclass(frozen=True, slots=True)
class ArtifactType:
    """One of the gate's artifacts, each of which holds one file."""

    label: str
    file: str
    limit: int  # bytes, of the zip and of the file in it

    def name(self, gate: str, commit: str) -> str:
        return f"{slug(gate)}-{self.label}-{commit}"


BASELINE = ArtifactType("baseline", "snapshot.json", 512 * MEGABYTE)
REPORT = ArtifactType("report", "report.json", 128 * MEGABYTE)
HISTORY = ArtifactType("history", "history.html", 16 * MEGABYTE)


def pack(kind: ArtifactType, content: bytes) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(kind.file, content)
    return data.getvalue()


@contextmanager
def opened(kind: ArtifactType, data: bytes) -> Iterator[BinaryIO]:
    """Opens the artifact's file within its zip."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            if kind.file not in zipped.namelist():
                raise GateError(f"The {kind.label} artifact holds no {kind.file}.")
            # zipfile stops at the declared size, but only deflate is also unpacked in bounded steps.
            member = zipped.getinfo(kind.file)
            if member.file_size > kind.limit:
                raise GateError(f"The {kind.label} artifact unpacks to more than {kind.limit // MEGABYTE} MB.")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
                raise GateError(f"The {kind.label} artifact is encrypted, or packed by a method other than deflate.")
            with zipped.open(member) as stream:
                yield cast(BinaryIO, stream)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise GateError(f"The {kind.label} artifact is corrupt ({error}).") from None
