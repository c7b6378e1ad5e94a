"""Where the workflow lies, and which software runs it."""

from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it beside src/.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
WORKFLOW = ROOT / "workflow"
TUTORIALS = WORKFLOW / "papers"
CONFIG = ROOT / "config"
SCHEMA = WORKFLOW / "schemas" / "config.schema.yaml"


def versions(*packages: str) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)
