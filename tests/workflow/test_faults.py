import errno
import fcntl
import os
import signal
import subprocess
import sys
import time

import pytest

from ridgebench.suite.run import launch

# On its first run it records a table and waits to be killed.
HANGS_ONCE = """
import os, signal

def run(experiment):
    experiment.table("first_half", x=[1])
    if not os.path.exists("waiting"):
        os.mkdir("waiting")
        signal.pause()
    experiment.value("x", 2)
"""


def test_the_run_after_a_killed_one_recovers(small_paper, capsys, monkeypatch):
    project = small_paper
    monkeypatch.chdir(project.folder)
    project.write("papers/own/fit.py", HANGS_ONCE)
    with project.start("own") as process:
        try:
            while not (project.folder / "waiting").exists():
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.05)
            assert launch.launch() == 1
            assert "another run is at work" in capsys.readouterr().err
        finally:
            os.killpg(process.pid, signal.SIGKILL)
        # The output ends when the last process has gone, and the lock with it.
        process.stdout.read()
    assert list((project.folder / ".snakemake/locks").iterdir())
    project.run("own")
    assert project.statuses("results/checks/own.tsv") == {"x": "reproduced"}


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(launch, "find_spec", lambda name: None)
    with pytest.raises(launch.MissingExtraError, match="`workflow` extra"):
        launch.launch()


@pytest.fixture
def command(monkeypatch, tmp_path):
    """Return the command that `launch` would start Snakemake with."""

    def launched(*arguments):
        monkeypatch.setattr(launch, "_run", lambda command, *_: commands.append(command) or 0)
        assert launch.launch(arguments=arguments) == 0
        return " ".join(commands[-1])

    commands = []
    monkeypatch.chdir(tmp_path)
    return launched


def test_a_file_system_without_flock_does_not_stop_a_run(command, monkeypatch, tmp_path):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    (tmp_path / ".snakemake/locks").mkdir(parents=True)
    (tmp_path / ".snakemake/launch-unfinished").touch()
    assert "Snakefile" in command()
    assert (tmp_path / ".snakemake/locks").exists(), "it may be a live run's"


def test_the_cores_of_this_machine_do_not_cap_a_cluster(command, monkeypatch, tmp_path):
    assert "--cores" in command()
    # Any executor but the local one will do, and this one needs no plug-in.
    for arguments in (["-e", "touch"], ["--executor=touch"]):
        assert "--jobs 32" in command(*arguments)
        assert "--cores" not in command(*arguments)
    monkeypatch.setenv("SNAKEMAKE_PROFILE", str(tmp_path))
    for profile, is_capped in (("executor: touch", False), ("printshellcmds: true", True)):
        (tmp_path / "profile.yaml").write_text(profile)
        assert ("--cores" in command()) == is_capped


def test_the_command_needs_no_posix_module():
    code = "import sys; sys.modules.update(fcntl=None, resource=None, termios=None, pwd=None)"
    code += "; from ridgebench.cli import main; main(['--help'])"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
