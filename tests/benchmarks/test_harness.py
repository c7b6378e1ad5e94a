"""The harness, on fake libraries in real worker processes."""

import sys
from contextlib import closing
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from tests.benchmarks.fake.jobs.sums import numbers
from workflow.benchmarks import exchange
from workflow.benchmarks.__main__ import main
from workflow.benchmarks.catalog import Catalog, Peer, UnavailableError
from workflow.benchmarks.harness import environments, summary
from workflow.benchmarks.harness.run import NoJobError, run_jobs, select
from workflow.benchmarks.harness.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The benchmarks need Linux")

FAKE = Catalog("tests.benchmarks.fake")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmarks")
    with pytest.MonkeyPatch.context() as patch, (folder / "log").open("w") as log:
        patch.setenv("CALLS", str(folder / "calls"))
        patch.setenv("XDG_CACHE_HOME", str(folder))
        patch.setenv("OMP_NUM_THREADS", "7")
        rows = pd.concat(run_jobs(FAKE, select(FAKE), log, cores=1, repeats=3), ignore_index=True)
    rows.to_csv(folder / "benchmarks.tsv", sep="\t", index=False)
    return SimpleNamespace(
        rows=rows,
        row=rows.set_index(["job", "peer"]).sort_index().loc,
        calls=(folder / "calls").read_text().splitlines(),
        folder=folder,
    )


def test_an_agreeing_peer_gives_a_ratio_with_spread_versions_and_machine(finished):
    row = finished.row["sum/5/learner", "honest"]
    assert row.status == "agree"
    assert row.speedup == row.peer_seconds / row.ours_seconds
    assert 0 < row.ours_min_seconds <= row.ours_seconds <= row.ours_max_seconds
    assert row.ours_repeats == 3
    assert "ridgebench" in row.ours_versions and "numpy" in row.peer_versions
    assert "1 of" in row.machine


def test_a_wrong_answer_does_not_count_however_fast(finished):
    wrong = finished.row["sum/5/learner", "wrong"]
    assert wrong.status == "disagree" and pd.isna(wrong.speedup)
    assert "relative difference 1.0e-04" in wrong.note
    assert finished.row["sum/5/learner", "honest"].setting == "right"
    assert summary.against_fastest(finished.rows).set_index("job").peer["sum/5/learner"] == "honest"


@pytest.mark.parametrize(
    ("job", "peer", "status", "reason"),
    [
        ("sum/5/learner", "absent", "not_run", "not installed, and RIDGEBENCH_OFFLINE"),
        ("sum/5/learner", "broken", "not_run", "ImportError: no such library"),
        ("faulty/5/estimator", "wrong", "not_run", "ended with status 3"),
        ("faulty/5/learner", "honest", "failed", "ZeroDivisionError"),
        ("real/a1a/learner", "honest", "not_run", "a1a"),
    ],
)
def test_what_cannot_run_is_a_row_with_the_reason(finished, job, peer, status, reason):
    row = finished.row[job, peer]
    assert row.status == status and reason in row.note and pd.isna(row.speedup)


def test_a_lost_worker_is_replaced_and_no_entry_spoils_anothers_data(finished):
    assert finished.row["spoiling/5/estimator", "wrong"].status == "agree"


def test_warm_up_is_untimed_and_samples_alternate(finished):
    turns = ["ours", "honest", "honest", "ours", "ours", "honest"]
    warm_up = ["ours 5", "honest 5"]
    assert finished.calls[:2] == warm_up
    assert finished.calls[-8:] == warm_up + [f"{name} 9" for name in turns]
    assert finished.row["sum/9/learner", "honest"].peer_repeats == 3


def test_peak_memory_is_that_of_the_call(finished):
    row = finished.row["memory/5/learner", "honest"]
    assert row.ours_peak_mb == pytest.approx(40, abs=4)
    assert row.peer_peak_mb < 4


def test_workers_get_the_chosen_cores_whatever_the_callers_settings(finished):
    assert finished.row["settings/none/learner", "honest"].status == "agree"


def test_an_idle_worker_is_frozen_and_an_endless_call_is_ended(tmp_path):
    exchange.save(numbers(), tmp_path / "data")
    cores = psutil.Process().cpu_affinity()
    with (tmp_path / "log").open("w") as log, closing(Workers(FAKE, cores, log, 60)) as workers:
        worker = workers.get("honest")
        worker.ask("prepare", "endless", 0, str(tmp_path / "data"))
        assert psutil.Process(worker.pid).status() == psutil.STATUS_STOPPED
        worker.limit = 0.1
        with pytest.raises(UnavailableError, match=r"no answer within 0\.1 s"):
            worker.ask("time", 0, 0, False)
        assert not psutil.pid_exists(worker.pid)


def test_a_failed_installation_gives_its_reason_and_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("RIDGEBENCH_OFFLINE")
    monkeypatch.setenv("PATH", str(tmp_path))
    peer = Peer("old", lambda: None, pip=["old==1"], conda=["python=3.6"])
    with pytest.raises(UnavailableError, match="needs micromamba"):
        environments.python_of(peer)
    (tmp_path / "micromamba").write_text("#!/bin/sh\necho nothing provides python\nexit 1\n")
    (tmp_path / "micromamba").chmod(0o755)
    for _ in range(2):
        with pytest.raises(UnavailableError, match="not be installed: nothing provides python"):
            environments.python_of(peer)


def test_patterns_choose_jobs_interfaces_and_peers():
    (job,) = select(FAKE, "faulty/.*/estimator", peers="hon")
    assert [job.task.entries[k][:2] for k in job.entries] == [
        ("ridgebench", "estimator"),
        ("honest", ""),
    ]
    with pytest.raises(NoJobError, match="No job matches 'nothing'"):
        select(FAKE, "nothing")


def test_ratios_are_against_the_fastest_peer_and_losses_are_listed(finished):
    template = finished.row["sum/5/learner", "honest"].to_dict()
    speedups = [("a", "slow", 9.0), ("a", "fast", 0.5), ("b", "fast", 1.5), ("c", "fast", 2.0)]
    rows = pd.DataFrame([template | {"job": j, "peer": p, "speedup": s} for j, p, s in speedups])
    assert summary.against_fastest(rows).outcome.tolist() == ["loss", "missed", "met"]
    short = summary.markdown(rows).split("## Losses and missed targets")[1].split("##")[0]
    assert "| 0.50× | 2× | **loss** |" in short and "| 1.50× | 2× | **missed** |" in short
    assert "| c |" not in short and "slow" not in short


def test_the_report_is_written_and_the_check_fails_on_a_wrong_answer(finished, capsys):
    table = finished.folder / "benchmarks.tsv"
    main(["report", str(table)])
    assert "no such library" in table.with_suffix(".md").read_text()
    figures = {path.name for path in (finished.folder / "figures/benchmarks").iterdir()}
    assert figures == {
        f"{name}.{end}" for name in ("speedups", "size_curves") for end in ("png", "pdf")
    }
    with pytest.raises(SystemExit, match="sum/5/learner against wrong: disagree"):
        main(["check", str(table)])

    sound = finished.rows[finished.rows.status.isin(["agree", "not_run"])]
    sound.to_csv(finished.folder / "sound.tsv", sep="\t", index=False)
    capsys.readouterr()
    main(["check", str(finished.folder / "sound.tsv")])
    assert "against absent: not installed" in capsys.readouterr().out
