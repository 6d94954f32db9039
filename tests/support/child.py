"""The command line in a process of its own, which can wait, die or run out of room."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib import import_module

# Without -P, modules of this folder could shadow installed ones.
_THIS = (sys.executable, "-P", "-B", __file__)


def _start(*args):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*_THIS, *map(str, args)], text=True, **pipes)


def finish(process):
    """Its exit code, output and errors."""
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    return process.returncode, out, err


@contextmanager
def on_their_marks(*commands):
    """Gives a function that sets these commands off together, with their imports behind them."""
    with ExitStack() as stack:
        processes = [stack.enter_context(_start("wait", *command)) for command in commands]
        for process in processes:
            stack.callback(process.kill)
        for process in processes:
            process.stdout.readline()

        def go():
            for process in processes:
                print(file=process.stdin, flush=True)
            return processes

        yield go


def killed_after(statement, times, *args):
    """Run a command, which gets `kill -9` once it has run this SQL so many times."""
    code, _, err = finish(_start("kill", statement, times, *args))
    assert code == -signal.SIGKILL, f"It ended before the point of the kill. {err}"


def refusal_with_room_for(size, *args):
    """Run a command that can grow no file past this many bytes."""
    code, out, err = finish(_start("limit", size, *args))
    assert (code, out) == (1, ""), err
    assert "Traceback" not in err
    return err


def _die_after(statement, times):
    from sqlalchemy import Engine, event

    seen = []

    @event.listens_for(Engine, "after_cursor_execute")
    def watch(_connection, _cursor, sql, *_):
        if sql.lstrip().startswith(statement):
            seen.append(sql)
            if len(seen) == times:
                os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    from howoften.cli import main

    match sys.argv[1:]:
        case ["kill", statement, times, *arguments]:
            _die_after(statement, int(times))
        case ["limit", size, *arguments]:
            import resource

            resource.setrlimit(resource.RLIMIT_FSIZE, (int(size), int(size)))
        case ["wait", *arguments]:
            for module in ("alembic.command", "psycopg", "howoften.api.collection"):
                import_module(module)
            input("Ready\n")
    main(arguments)
