import gc
import threading
import tracemalloc
from datetime import date

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from howoften.core.records import RunRecord
from howoften.dashboard import large_files
from howoften.data.exporting import export_file, export_pieces
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(large_files, "_routed", threading.Event())
    monkeypatch.setattr(large_files.st, "session_state", {})
    return TestClient(Starlette(routes=[large_files.route(None)]))


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_file_can_be_fetched_again_until_another_takes_its_place(client):
    contents = bytes(range(256)) * 10_000
    pieces = large_files.spooled(lambda out: out.write(contents))
    address = large_files.offer(pieces, 'Müller "&\r\n.csv', "text/csv")
    replies = [client.get(address) for _ in range(2)]
    assert [each.content for each in replies] == [contents] * 2
    assert replies[0].headers["Content-Disposition"].endswith("''M%C3%BCller%20%22%26%0D%0A.csv")
    large_files.offer(pieces, "other.csv", "text/csv")
    gc.collect()
    assert client.get(address).status_code == 404


def test_a_written_file_is_never_held_whole():
    def write_and_read():
        pieces = large_files.spooled(lambda out: out.writelines(bytes(10**5) for _ in range(400)))
        return sum(map(len, pieces()))

    size, peak = peak_bytes(write_and_read)
    assert size == 40_000_000
    assert peak < size / 10


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_an_export_is_made_as_it_is_read(tmp_path, extension):
    db = open_database()
    project = ensure_project(db)
    runs = (
        RunRecord(key=str(n), prompt="Q", engine="chatgpt", market="US",
                  collected_at=date(2026, 3, 1), answer="word " * 1000)
        for n in range(6000)
    )  # fmt: skip
    ingest(db, project.id, runs)
    size, peak = peak_bytes(lambda: sum(map(len, export_pieces(db, project.id, extension))))
    export_file(db, project.id, path := tmp_path / f"runs.{extension}")
    assert size == path.stat().st_size
    assert peak < size / 2
