"""The files in a folder, in a zip, or matching a pattern."""

import glob
import os
import re
import weakref
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from howoften.core.errors import HowoftenError
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.opening import EXTENSIONS, blaming
from howoften.data.importers.formats.table import InputFile, readable_name

_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_ENCRYPTED = 0x1


def files_at(paths: Iterable[Path]) -> list[InputFile]:
    files: list[InputFile] = []
    for given in paths:
        for path in _matches(given):
            files += _in_folder(path) if path.is_dir() else unzipped(InputFile.at(path))
    return files


def unzipped(file: InputFile) -> list[InputFile]:
    """The files in a zip; any other file, a workbook too, as it is."""
    with blaming(file):
        with file.open() as stream:
            if stream.read(2) != b"PK":
                return [file]
            if not zipfile.is_zipfile(stream):
                if file.name.lower().endswith(".zip"):
                    raise HowoftenError("it is cut short or damaged. Zip the files again.")
                return [file]
            if _OFFICE_PARTS.intersection(zipfile.ZipFile(stream).namelist()):
                return [file]
        archive = zipfile.ZipFile(stream := file.open())
        weakref.finalize(archive, stream.close)  # Its members are read long after this returns.
        members = [each for each in archive.infolist() if not each.is_dir()]
        unpacked = sum(each.file_size for each in members)
        limits.check_unpacked(unpacked, "Unpack it, and import the folder.", file.size)
        if any(each.flag_bits & _ENCRYPTED for each in members):
            raise HowoftenError("it is protected by a password. Unpack it first.")
        return _bundle(
            file.name,
            (
                InputFile(each.filename, each.file_size, partial(_member, archive, each))
                for each in members
            ),
        )


def is_readable_kind(file: InputFile) -> bool:
    """Inside a bundle, only the name tells answers from the screenshots and scripts beside them."""
    return file.name.rpartition(".")[2].lower() in EXTENSIONS


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> BinaryIO:
    return cast(BinaryIO, archive.open(member))


def _matches(path: Path) -> list[Path]:
    """Windows shells pass `*.csv` on as it is."""
    if path.exists() or not re.search(r"[*?]", str(path)):
        return [path]
    pattern = str(path).replace("[", "[[]")
    if found := glob.glob(pattern, recursive=True):  # noqa: PTH207
        return [Path(each) for each in sorted(found, key=_natural)]
    raise HowoftenError(f"No file matches {path}.")


def _in_folder(folder: Path) -> list[InputFile]:
    def walk() -> Iterator[InputFile]:
        for root, folders, names in os.walk(folder, onerror=fail):
            folders[:] = [name for name in folders if not _is_hidden(name)]
            for path in filter(Path.is_file, (Path(root, name) for name in names)):
                inside = readable_name(path.relative_to(folder).as_posix())
                yield replace(InputFile.at(path), name=inside)

    def fail(error: OSError) -> None:
        raise error

    whole = InputFile.holding(readable_name(folder.resolve().name), b"")
    with blaming(whole):
        return _bundle(whole.name, walk())


def _bundle(name: str, files: Iterable[InputFile]) -> list[InputFile]:
    visible = (file for file in files if not any(map(_is_hidden, file.name.split("/"))))
    found = list(islice(visible, limits.BUNDLE_FILES + 1))
    if len(found) > limits.BUNDLE_FILES:
        raise HowoftenError(
            f"it holds more than {limits.BUNDLE_FILES:,} files, which is the limit."
        )
    if not any(map(is_readable_kind, found)):
        raise HowoftenError("it holds no CSV, Excel, JSON or JSON Lines file.")
    found.sort(key=lambda file: _natural(file.name))
    return [replace(file, name=f"{name}/{file.name}", bundle=name) for file in found]


def _is_hidden(name: str) -> bool:
    """What systems and editors leave behind, such as `.DS_Store` and Excel's lock files."""
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
