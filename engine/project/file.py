"""Saves and opens .rockcast files: a zip of one JSON document and plain arrays. See docs/file-format.md."""

import json
import math
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from engine.atomic import replacing
from engine.errors import UserError
from engine.predictors.base import require
from engine.progress import Progress, silent
from engine.project.checks import check_project, check_study, check_table
from engine.project.codec import Reader, UnknownContent, Writer
from engine.project.project import Project

VERSION = 1
# Entry n rewrites, in place, a document of version n into one of version n + 1.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], None]] = {}

MOST_BYTES = 4 * 2**30  # unpacked
MOST_JSON_BYTES = 2**27
# Measurements and models pack about threefold. A large file that claims far more is a zip bomb.
_MOST_PACKING, _ANY_PACKING_BYTES = 100, 2**28
_DOCUMENT = "project.json"
_CHUNK = 2**22
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    EOFError,
    OSError,  # a seek to before the start of the file
    RuntimeError,  # an encrypted member, or nesting past Python's limit
    SyntaxError,  # and TokenError: an array's header
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


def save(project: Project, path: Path | str, progress: Progress = silent) -> None:
    """Whatever goes wrong, a file already at `path` stays whole."""
    path = Path(path)
    for study in project.studies:
        try:
            check_study(study)
        except ValueError as error:
            raise UserError(
                f'The study "{study.name}" could not be opened again ({error}); delete it and save again.'
            ) from error
    writer = Writer()
    stored = writer.write(project, Project)
    document = {"format": "rockcast", "version": VERSION, "project": stored, "tables": writer.tables}
    text = json.dumps(document, allow_nan=False, separators=(",", ":")).encode()
    total, done = sum(array.nbytes for array in writer.arrays), 0
    with replacing(path) as stream:
        # Level 1 packs nearly as well as the default in a fraction of the time.
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(_DOCUMENT, "w") as member:
                member.write(text)
            for number, array in enumerate(writer.arrays):
                progress(done / max(total, 1), "Saving")
                with archive.open(_member(number), "w", force_zip64=array.nbytes > 2**30) as member:
                    np.lib.format.write_array(member, array, (1, 0), allow_pickle=False)
                done += array.nbytes
        if _is_oversized(archive, stream.tell()):
            raise UserError("The project is too large to save in one file; delete a study and save again.")


def load(path: Path | str, progress: Progress = silent) -> Project:
    path = Path(path)
    try:
        if not path.is_file():
            raise UserError(f'There is no project file "{path}".')
        size, stream = path.stat().st_size, path.open("rb")
    except OSError as error:
        raise UserError(f'"{path.name}" could not be read: {error.strerror}.') from error
    with stream:
        try:
            if stream.read(2) != b"PK":
                raise _not_a_project(path)
            with zipfile.ZipFile(stream) as archive:
                if _DOCUMENT not in archive.namelist():
                    raise _not_a_project(path)
                if _is_oversized(archive, size):
                    raise UserError(f'"{path.name}" unpacks to more than a Rockcast project may hold.')
                return _read_project(archive, path, progress)
        except UnknownContent as error:
            raise UserError(
                f'"{path.name}" holds {error} that this Rockcast does not know; open it with a newer one.'
            ) from error
        except MemoryError as error:
            raise UserError(f'This computer has too little free memory to open "{path.name}".') from error
        except _DAMAGE as error:
            raise UserError(f'"{path.name}" is damaged or incomplete; open another copy of it.') from error


def _not_a_project(path: Path) -> UserError:
    return UserError(f'"{path.name}" is not a Rockcast project, or is damaged.')


def _member(number: int) -> str:
    return f"arrays/{number}.npy"


def _is_oversized(archive: zipfile.ZipFile, packed: int) -> bool:
    unpacked = sum(member.file_size for member in archive.infolist())
    most = min(MOST_BYTES, max(_ANY_PACKING_BYTES, _MOST_PACKING * packed))
    return unpacked > most or archive.getinfo(_DOCUMENT).file_size > MOST_JSON_BYTES


def _read_project(archive: zipfile.ZipFile, path: Path, progress: Progress) -> Project:
    # The other methods unpack without a bound on their output.
    methods = {member.compress_type for member in archive.infolist()}
    require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "compression")
    with archive.open(_DOCUMENT) as member:
        document = json.loads(member.read(MOST_JSON_BYTES))
    if not isinstance(document, dict) or document.get("format") != "rockcast":
        raise _not_a_project(path)
    version = document["version"]
    require(type(version) is int and version >= 1, "version")
    if version > VERSION:
        raise UserError(
            f'"{path.name}" was saved by a newer Rockcast (file version {version}, while this one reads '
            f"up to {VERSION}); update Rockcast to open it."
        )
    for step in range(version, VERSION):
        MIGRATIONS[step](document)

    @cache
    def array(number: int) -> np.ndarray:
        progress(number / len(archive.infolist()), "Opening")
        return _read_array(archive, archive.getinfo(_member(number)))

    reader = Reader(array, document["tables"])
    project = reader.read(document["project"], Project)
    for table in reader.tables:
        check_table(table)
    check_project(project)
    return project


def _read_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> np.ndarray:
    """Unlike numpy.load, this believes a header only if the member is as long as it says."""
    with archive.open(entry) as member:
        require(np.lib.format.read_magic(member) == (1, 0), "array version")
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(member)
        require(dtype.isnative and (dtype.kind in "biu" or dtype in ("float32", "float64")), "array type")
        size = math.prod(shape) * dtype.itemsize
        require(size == entry.file_size - member.tell() and max(shape, default=0) < 2**31, "array size")
        content = np.empty(size, np.uint8)
        # Reading the last byte checks the member's CRC.
        for start in range(0, size, _CHUNK):
            chunk = member.read(_CHUNK)
            require(len(chunk) == min(_CHUNK, size - start), "array size")
            content[start : start + _CHUNK] = np.frombuffer(chunk, np.uint8)
    return content.view(dtype).reshape(shape, order="F" if fortran else "C")
