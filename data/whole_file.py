"""Writing a file so that a failure leaves any earlier one as it was."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from howoften.core.errors import HowoftenError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if all goes well."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".howoften-") as folder:
            draft = Path(folder, path.name)
            yield draft
            draft.replace(path)
    except OSError as error:
        raise HowoftenError(f"{path} cannot be written: {error.strerror}.") from error
