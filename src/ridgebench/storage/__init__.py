"""Save and load predictors, estimators and studies' models, with no pickle."""

from ridgebench.storage.archive import ModelFileError
from ridgebench.storage.model_file import FORMAT_VERSION, load, save

__all__ = ["FORMAT_VERSION", "ModelFileError", "load", "save"]
