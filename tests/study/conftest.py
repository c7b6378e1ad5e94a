import pytest

from ridgebench.study.dataset import study_dataset
from ridgebench.study.settings import StudySettings


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Return a function that writes a DataFrame and reads it as a study does."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def read(frame, target="y", **options):
        frame.to_csv("data.csv", index=False)
        return study_dataset(StudySettings("data.csv", target, **{"folds": 3} | options))

    return read
