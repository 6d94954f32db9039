"""Bad rows are listed, bad files are refused with their cause, and nothing is dropped silently."""

import gzip
import io
import json
import random
import tracemalloc
import zipfile

import pytest

from howoften import import_files
from howoften.core.errors import HowoftenError
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.loading import load_table
from howoften.data.importers.reading import Choices, Reading
from tests.support.files import counts, csv_text, objects, save, stored, workbook

HEADER = ["prompt", "engine", "date", "answer"]
GOOD = ["Q", "gemini", "2026-03-04", "A"]
LINE = json.dumps(objects([HEADER, GOOD])[0])


def bad_rows(result):
    return dict(zip(result.bad_rows["row"], result.bad_rows["cause"], strict=True))


def repacked(change):
    """A workbook after `change(name, content)` has had its way with each part."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=[HEADER, *[GOOD] * 400]))) as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return packed.getvalue()


def test_bad_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    rows = [
        ["Title"],
        HEADER,
        [*GOOD[:3], "two\nlines"],
        [],
        ["", *GOOD[1:]],
        [*GOOD, "unquoted"],
        GOOD[:3],
        [*GOOD[:3], "x" * (limits.ANSWER_CHARACTERS + 1)],
        ["Total", "", "", "6"],
        GOOD,
    ]
    result = import_files(save(tmp_path, rows))
    assert counts(result) == (2, 0, 5)
    causes = {5: "no prompt", 6: "5 cells", 7: "ends after 3", 8: "limit", 9: "no engine"}
    assert all(cause in bad_rows(result)[row] for row, cause in causes.items())


def test_rows_of_a_workbook_that_starts_lower_down_keep_their_numbers(tmp_path):
    result = import_files(save(tmp_path, workbook(A=[[], [], HEADER, GOOD, GOOD[:2]])))
    assert bad_rows(result) == {5: "It has no date."}


def test_an_unclosed_quote_swallows_no_other_row(tmp_path):
    text = csv_text([HEADER, GOOD]) + 'Q,gemini,2026-03-04,"open\n' + csv_text([GOOD] * 5)
    result = import_files(save(tmp_path, text))
    assert counts(result) == (6, 0, 1)
    assert "quotation mark" in bad_rows(result)[3]


def test_a_broken_line_spoils_no_other(tmp_path):
    lines = [LINE[:-9], LINE, "", "7", "[" * 5000, LINE]
    result = import_files(save(tmp_path, "\n".join(lines), "answers.jsonl"))
    assert (result.imported, list(bad_rows(result))) == (2, [1, 4, 5])


def test_a_stray_byte_in_utf8_costs_one_row_and_garbles_none(tmp_path):
    content = (
        csv_text([HEADER, [*GOOD[:3], "Célvia’s café"]]).encode() + b"Q,gemini,2026-03-04,\xff"
    )
    assert counts(import_files(save(tmp_path, content))) == (1, 0, 1)
    assert stored()[0].answer == "Célvia’s café"


REFUSED = {
    "it is empty": " \n",
    "no rows": csv_text([HEADER]),
    "--set collected_at=YYYY-MM-DD": "prompt,engine,answer\nQ,gemini,A",
    "--map engine=COLUMN": "prompt,model,date,answer\nQ,gpt-5,2026-03-04,A",
    "--map answer=COLUMN": "prompt,engine,date,said\nQ,gemini,2026-03-04,A",
    "no row can be read. Row 2: It has no engine": "prompt,engine,date,answer\nQ,,2026-03-04,A",
    "“soon” is not a date": "prompt,engine,date,answer\nQ,gemini,soon,A",
    "line 3: it may be cut short": f"[\n{LINE},\n{LINE[:30]}",
    "line 2: expecting ','": f"[{LINE}\n{LINE}]",
    "no list of objects": '{"a": [1, 2]}',
    "nesting": "[" * 100_000,
    "64 levels": f'[{LINE[:-1]}, "x": {"[" * 70}{"]" * 70}}}]',
    "two lists": f'{{"rows": [{LINE}], "rows": [{LINE}]}}',
    "2,000 columns": ",".join(f"c{n}" for n in range(2001)),
    "gzip": gzip.compress(b"prompt"),
    "web page": "<!DOCTYPE html><p>Sign in",
    "not CSV": bytes(range(8)) * 50,
    "cut short": csv_text([HEADER, GOOD]).encode("utf-16")[:-1],
    "damaged": workbook(A=[HEADER, GOOD])[:-200],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_is_refused_with_its_name_and_the_cause(tmp_path, cause):
    with pytest.raises(HowoftenError, match=r"answers\.csv") as refusal:
        import_files(save(tmp_path, REFUSED[cause]))
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"answer": "reply"}}, "no column “reply”. Its columns are: prompt, engine"),
        ({"values": {"colour": "red"}}, "no field “colour”"),
        ({"values": {"date": "03/04/2026"}}, "3 April 2026 or 4 March 2026"),
        ({"values": {"status": "odd"}}, "odd"),
        ({"encoding": "klingon"}, "not an encoding"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, cause):
    with pytest.raises(HowoftenError, match=cause):
        import_files(save(tmp_path, [HEADER, GOOD]), **options)


def test_the_file_name_suggests_what_is_missing(tmp_path):
    with pytest.raises(HowoftenError, match="--set engine=chatgpt --set collected_at=2026-03-04"):
        import_files(save(tmp_path, "prompt,answer\nQ,A", "ChatGPT 2026-03-04.csv"))


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in ((tmp_path / "gone.csv", "does not exist"), (tmp_path, "holds no CSV")):
        with pytest.raises(HowoftenError, match=cause):
            import_files(path)


def test_an_oversized_file_is_refused_unread():
    with pytest.raises(HowoftenError, match="limit of 10,000 MB"):
        load_table(InputFile("huge.csv", limits.TEXT_FILE_BYTES + 1, None), Choices())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, xml: xml + b" " * 110_000_000 * ("sheet1" in name), "100 times its size"),
        (lambda name, xml: xml.replace(b'r="D401"', b'r="XFD1048576"'), "cell XFD1048576"),
        (lambda name, xml: xml.replace(b"<t>A<", b"<t>" + b"A" * 3_000_000 + b"<"), "1,000 MB"),
    ],
)
def test_a_workbook_that_would_exhaust_memory_is_refused(tmp_path, change, cause):
    with pytest.raises(HowoftenError, match=cause):
        import_files(save(tmp_path, repacked(change)))


def runs_in(content, name):
    file = InputFile.holding(name, content)
    reading = Reading(file, load_table(file, Choices()), Choices(), {})
    reading.check()
    return reading.runs()


WRITERS = {
    "commas.csv": lambda rows: csv_text(rows).encode(),
    "tabs.txt": lambda rows: csv_text(rows, delimiter="\t").encode("utf-16"),
    "semicolons.csv": lambda rows: csv_text(rows, delimiter=";").encode("utf-8-sig"),
    "rows.json": lambda rows: json.dumps({"rows": objects(rows)}, ensure_ascii=False).encode(),
    "rows.jsonl": lambda rows: "\n".join(map(json.dumps, objects(rows))).encode(),
    "book.xlsx": lambda rows: workbook(A=rows),
}
PIECES = [
    *"\",;\t\n\r|\\'[]{}=é星🙂 \u2028",
    "\r\n",
    "NA",
    "null",
    "sep=;",
    "prompt",
    "https://",
    "13/2/26",
]


def random_rows(chance):
    def noise():
        return "".join(chance.choices(PIECES, k=chance.randrange(6)))

    rows = [[*HEADER, "market", "brands", "citations", "status", "cost"]]
    rows.append([*GOOD, "US", "Norvik", "a.example", "ok", "1"])
    for number in range(chance.randrange(30)):
        cells = [noise() if chance.random() < 0.15 else cell for cell in rows[1]]
        rows.append([*cells[:3], f"#{number} {noise()}.", *cells[4:]])
    return rows


@pytest.mark.parametrize("name", WRITERS)
def test_every_row_of_a_random_file_is_read_exactly_or_listed(name):
    chance = random.Random(name)
    for _ in range(60):
        rows = random_rows(chance)
        read = [run for _, run in runs_in(WRITERS[name](rows), name)]
        for row, run in zip(rows[1:], read, strict=True):
            if isinstance(run, ValueError):
                assert [*row[:3], *row[4:]] != [*rows[1][:3], *rows[1][4:]]
            else:
                assert run.answer == row[3]


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(name):
    chance, outcomes = random.Random(name), []
    for _ in range(150):
        content = bytearray(WRITERS[name](random_rows(chance)))
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(content))
            content[at : at + chance.choice([0, 1, 40])] = chance.randbytes(chance.randrange(3))
        try:
            outcomes.append(bool(list(runs_in(bytes(content), name))))
        except HowoftenError:
            outcomes.append(False)
    assert set(outcomes) == {True, False}


@pytest.mark.parametrize("name", ["commas.csv", "rows.json", "rows.jsonl"])
def test_reading_ten_times_the_rows_takes_no_more_memory(name):
    def peak(size):
        content = WRITERS[name]([HEADER, *([*GOOD[:3], f"{n} {'x' * 900}"] for n in range(size))])
        tracemalloc.start()
        assert sum(1 for _ in runs_in(content, name)) == size
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(10_000) < 1.5 * peak(1_000)
