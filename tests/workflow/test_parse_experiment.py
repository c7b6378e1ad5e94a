"""The full parse files are rarely at hand, so their script and figure run on generated ones."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ridgebench.suite.checks.compare import observe
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.data.declarations import read_datasets
from ridgebench.suite.data.fetch import fetch
from ridgebench.suite.data.sources import SourceFile
from ridgebench.suite.layout import TUTORIALS
from ridgebench.suite.report.figures import draw_figures
from ridgebench.suite.results import Results
from ridgebench.suite.run.experiment import run_script

PAPER = TUTORIALS / "rlscore_regression"
CHECKS = read_reference(PAPER / "reference.yaml")["parse"]
SENTENCES = np.repeat([7, 3, 9, 4], [2, 3, 4, 7])
generator = np.random.default_rng(0)
X, y = generator.normal(size=(16, 20)), generator.normal(size=16)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("parse"), []
    rows = [" ".join(f"{index}:{value}" for index, value in enumerate(row)) for row in X]
    for part in ("train", "test"):
        for kind, lines in {"x": rows, "y": y, "qids": SENTENCES}.items():
            path = folder / f"{part}_2000_{kind}.txt"
            path.write_text("\n".join(map(str, lines)))
            files.append(SourceFile(path.name, verify=False))
    fetch(replace(read_datasets()["parse"], files=files), folder / "fetched", [folder])
    run_script(PAPER / "parse.py", folder, {"parse": folder / "fetched"})
    return Results(folder, CHECKS)


def test_every_published_number_has_a_counterpart(results):
    for check in CHECKS.values():
        assert observe(check, results).size == len(check.numbers), check.name


def test_the_errors_are_those_of_refitting_without_each_sentence(results):
    K, errors = X @ X.T + 1, []
    for sentence in set(SENTENCES):
        held, kept = np.equal(SENTENCES, sentence), np.not_equal(SENTENCES, sentence)
        dual = np.linalg.solve(K[kept][:, kept] + np.eye(kept.sum()), y[kept])
        errors.append((y[held] - K[held][:, kept] @ dual) ** 2)
    curve = results.table("curve").set_index("log2_regparam")
    assert_allclose(curve.sentence_error[0], np.concatenate(errors).mean())
    assert_allclose(curve.mean_sentence_error[0], np.mean([*map(np.mean, errors)]))
    best = curve.sentence_error.idxmin()
    assert results.value("sentence_regparam") == 2.0**best
    assert_allclose(results.value("sentence_test_error"), curve.test_error[best])


def test_the_figure_is_drawn(results, tmp_path):
    draw_figures(PAPER / "figures/parse.py", results, tmp_path)
    assert (tmp_path / "parse_curves.pdf").read_bytes().startswith(b"%PDF")


def test_the_ranking_tutorial_runs_on_the_same_files(results, tmp_path):
    paper = TUTORIALS / "pairs_and_ranking"
    run_script(paper / "parse.py", tmp_path, {"parse": results.folder / "fetched"})
    ranking = Results(tmp_path)
    for check in read_reference(paper / "reference.yaml")["parse"].values():
        assert observe(check, ranking).size == len(check.numbers), check.name
    assert_allclose(ranking.value("hold_outs")[10], ranking.value("default_hold_out"))
