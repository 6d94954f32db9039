"""Saving runs as files, and seeing what an import stored."""

import csv
import io
import json
import zipfile

import xlsxwriter

from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.runs import all_runs


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*, merge=None, **sheets):
    """The bytes of a workbook with a sheet for each list of rows."""
    content = io.BytesIO()
    options = {"strings_to_urls": False, "strings_to_formulas": False, "in_memory": True}
    with xlsxwriter.Workbook(content, options | {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if merge:
                sheet.merge_range(merge, "")
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return content.getvalue()


def objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def save(folder, content, name="answers.csv"):
    """Write bytes, text, or rows as CSV."""
    if isinstance(content, list):
        content = csv_text(content)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def save_json(folder, value, name="answers.json"):
    return save(folder, json.dumps(value, indent=1), name)


def zipped(members):
    """The bytes of a zip of these names and contents."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def stored(project=None):
    db = open_database()
    project_id = require_project(db, project).id
    with db.read() as session:
        return [run.record for run in all_runs(session, project_id)]


def counts(result):
    return result["imported"], result["duplicates"], result["rejected"]


def notices(result):
    return " ".join(result.notices["notice"])
