"""Writing a file so that a failure leaves any earlier one as it was."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from howoften.core.errors import HowoftenError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if all goes well."""
    # Not `tempfile`'s: on Windows, a file moved out of its private folder stays private.
    folder = path.parent / f".howoften-{uuid4().hex[:12]}"
    try:
        folder.mkdir()
        yield folder / path.name
        (folder / path.name).replace(path)
    except OSError as error:
        raise HowoftenError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
