"""Creates and replaces files without losing earlier results."""

import itertools
import os
import shutil
import threading
import time
from pathlib import Path
from typing import Callable, Optional


def replace_file(path: Path, content: str, newline: Optional[str] = None) -> None:
    """Writes `content` to `path`, or leaves the old file intact on an error. Symbolic links, hard
    links, the permissions and the owner are preserved."""
    target = Path(os.path.realpath(path))
    temporary_path = target.with_name(f".plumbline.{os.getpid()}.{threading.get_ident()}")
    try:
        if path.exists() and not path.is_file():
            path.write_text(content, encoding="utf-8")
            return
        with temporary_path.open("w", encoding="utf-8", newline=newline) as file:
            if target.exists():
                shutil.copymode(target, temporary_path)
            file.write(content)
        new, old = temporary_path.stat(), (target if target.exists() else temporary_path).stat()
        if (old.st_nlink, old.st_uid, old.st_gid) == (1, new.st_uid, new.st_gid):
            temporary_path.replace(target)
        else:
            # A rename would change the inode. Writing temporary_path showed that the content fits.
            shutil.copyfile(temporary_path, target)
            temporary_path.unlink()
    except OSError as error:
        temporary_path.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def create_unique_path(directory: Path, suffix: str, create: Callable[[Path], object]) -> Path:
    """Calls `create` on a timestamped path in `directory`, adding a number if that path exists."""
    directory.mkdir(parents=True, exist_ok=True)
    stem = time.strftime("opencl_conformance_results_%Y-%m-%d_%H-%M")
    for attempt in itertools.count(1):
        path = directory / (f"{stem}_{attempt}{suffix}" if attempt > 1 else f"{stem}{suffix}")
        try:
            create(path)
            return path
        except FileExistsError:
            continue
    raise AssertionError
