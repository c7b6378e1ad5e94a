"""Run one study, with its progress both on the terminal and in the log."""

import json
import os
import sys
import traceback
from pathlib import Path

from ridgebench.study.run import run_study
from ridgebench.study.settings import StudySettings
from ridgebench.suite.run.job import BAR_IS_SHOWN, recorded

name, settings = snakemake.wildcards.study, StudySettings(**json.loads(snakemake.params.settings))
with Path(snakemake.log[0]).open("w", buffering=1, encoding="utf-8") as log:

    def report(message: str) -> None:
        # One call for each line, since threads report at once.
        log.write(f"{message}\n")
        if BAR_IS_SHOWN not in os.environ:
            sys.stderr.write(f"{name}: {message}\n")

    try:
        with recorded(snakemake, reads=settings.files, costly=True):
            run_study(name, settings, snakemake.params.digits, report)
    except (ValueError, OSError, MemoryError) as error:
        report(f"error: {error}")
        sys.exit(1)
    except Exception:
        report(traceback.format_exc())
        sys.exit(1)
