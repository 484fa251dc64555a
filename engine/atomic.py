"""Writes a file so that, whatever happens meanwhile, it is either the old one or the whole new one."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import UserError

# No write stands still for this long, so a draft that has was left by a crash.
_ABANDONED_SECONDS = 600
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk is full",
    errno.EROFS: "the folder is read-only",
    errno.ENOENT: "the folder does not exist",
    errno.EISDIR: "a folder has that name",
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM), "it or its folder is read-only, or another program has it open"
    ),
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft to write to, which takes the place of `path` once it is complete and on the disk."""
    try:
        target = path.resolve()  # a link keeps pointing at the file
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        prefix = f".{target.name[:50]}."
        _remove_abandoned(target.parent, prefix)
        draft = target.parent / f"{prefix}{secrets.token_hex(4)}.draft"
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            with suppress(OSError):  # there is no old file, or the disk keeps no permissions
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, (error.strerror or str(error)).lower())
        raise UserError(f'"{path.name}" could not be saved, because {cause}.') from error


def _remove_abandoned(folder: Path, prefix: str) -> None:
    for draft in folder.glob(f"{glob.escape(prefix)}????????.draft"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
