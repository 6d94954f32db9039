"""The command line in real processes that start at once, for tests that kill many of them."""

import multiprocessing
import os
import sys

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload(
        [
            *("pytest", "answerline", "httpcore", "uvicorn", "sqlalchemy.dialects.postgresql"),
            *("psycopg", "howoften.cli", "howoften.api.collection"),
            "howoften.data.collect.webhook",
        ]
    )


def start(log, *arguments):
    """A `multiprocessing.Process` in this environment, which writes its output to `log`."""
    log.touch()
    process = _CONTEXT.Process(target=_run, args=(log, dict(os.environ), arguments), daemon=True)
    process.start()
    process.log = log
    return process


def _run(log, environment, arguments):
    from howoften.cli import main

    os.environ.clear()
    os.environ.update(environment)
    sys.stdout = sys.stderr = log.open("w", buffering=1)
    main([str(argument) for argument in arguments])
