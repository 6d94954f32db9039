import pytest

from howoften.data.whole_file import whole_file


def test_a_draft_lies_in_a_folder_with_the_usual_rights(tmp_path):
    """On Windows a file takes its folder's rights, and keeps them when it is moved."""
    (usual := tmp_path / "usual").mkdir()
    with whole_file(tmp_path / "report.html") as draft:
        assert draft.parent.stat().st_mode == usual.stat().st_mode
        draft.write_text("new")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["report.html", "usual"]


def test_a_failure_leaves_the_earlier_file_and_no_draft(tmp_path):
    def fail_halfway():
        with whole_file(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]
