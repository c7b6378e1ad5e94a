import subprocess
import sys
import threading

import pytest
from threadpoolctl import threadpool_limits

from ridgebench.support.files import atomic_path
from ridgebench.support.threads import map_in_threads, thread_count


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "table.tsv"
    target.write_text("old")
    with pytest.raises(OSError, match="full"), atomic_path(target) as partial:
        partial.write_text("ne")
        raise OSError("disk full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_limit_of_one_thread_is_respected():
    with threadpool_limits(1):
        assert set(map_in_threads(lambda _: threading.get_ident(), range(9))) == {
            threading.get_ident()
        }


def test_spreading_keeps_order_and_limits():
    with threadpool_limits(2):
        nested = map_in_threads(lambda k: map_in_threads(abs, [-k, k]), range(9))
        assert nested == [[k, k] for k in range(9)]
        with pytest.raises(ZeroDivisionError):
            map_in_threads(lambda k: 1 / k, [1, 2, 0, 3])
        assert thread_count() == 2


@pytest.mark.skipif(sys.platform != "linux", reason="address-space caps are enforced on Linux")
def test_a_memory_cap_counts():
    program = """
import resource, numpy
from ridgebench.learner import RLS
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
RLS(numpy.ones((30_000, 1)), numpy.ones(30_000), kernel="GaussianKernel")
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "30,000 × 30,000 needs 7.2 GB" in run.stderr
    assert "reduced set" in run.stderr
