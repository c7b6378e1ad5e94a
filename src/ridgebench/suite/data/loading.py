"""Turn a dataset's fetched files into arrays."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from ridgebench.suite.data.archives import extract, is_archive
from ridgebench.suite.data.receipts import read_receipt
from ridgebench.suite.data.sources import DatasetSource
from ridgebench.suite.errors import SuiteError
from ridgebench.tables.options import DataFile


class Data(SimpleNamespace):
    """A dataset's `files`, and as further attributes what they hold.

    A sole file is read when first asked for, since a script may want only its path.
    """

    def __init__(self, dataset: DatasetSource, folder: Path, scratch: Path) -> None:
        self.files = {file.name: folder / file.name for file in dataset.files}
        self._dataset, self._scratch = dataset, scratch
        self._encodings: dict[str, tuple[str, list[str]]] = {}
        if dataset.reader:
            vars(self).update(dataset.function(dataset.reader)(self.files))

    def read(self, file: str, test: str | None = None, **options: Any) -> SimpleNamespace:
        """Read one of the files, with `options` besides those of the dataset's entry.

        The rows of the file `test` get the same columns, as `X_test`, `y_test` and `groups_test`.
        """
        try:
            reading = DataFile(str(self._locate(file)), **self._dataset.options)
            reading, appended = replace(reading, **options), test and str(self._locate(test))
            if not appended and (contents := _without_target(reading)):
                return SimpleNamespace(**contents)
            return SimpleNamespace(**self._encoded(reading, appended))
        except (ValueError, MemoryError) as error:
            raise SuiteError(f"Dataset {self._dataset.name}: {_as_keys(str(error))}") from None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in (known := vars(self) | self._sole_file):
            names = ", ".join(key for key in known if not key.startswith("_"))
            hint = "give its entry a `target`" if len(self.files) == 1 else "call read(FILE)"
            raise AttributeError(f"{self._dataset.name} has no {name}, only {names}; {hint}")
        return known[name]

    def __reduce__(self) -> Any:
        return type(self).__new__, (type(self),), vars(self)

    @cached_property
    def _sole_file(self) -> dict[str, Any]:
        if len(self.files) > 1 or self._dataset.reader:
            return {}
        file = self._dataset.files[0]
        return vars(self.read(file.member if is_archive(file.name) else file.name))

    def _encoded(self, options: DataFile, appended: str | None) -> dict[str, Any]:
        from ridgebench.tables.dataset import read_dataset

        data = read_dataset(options, appended=appended)
        features, notes = data.feature_names(), list(map(_as_keys, data.notes))
        for note in notes:
            print(note)
        arrays = {"X": data.X, "y": data.y, "groups": data.groups}
        if appended:
            arrays = {
                name + suffix: None if values is None else values[rows]
                for name, values in arrays.items()
                for suffix, rows in (("", ~data.is_appended), ("_test", data.is_appended))
            }
        else:
            # Models notice another width of svmlight rows, but not another first index.
            header, columns = (data.table.columns, features) if data.table else ((), features[:1])
            self._refuse_other_columns(options, sorted(header), columns)
        return arrays | {"features": features, "notes": notes}

    def _refuse_other_columns(self, options: DataFile, header: list[str], own: list[str]) -> None:
        """Files with one header, read with the same options, are likely to meet in one model."""
        name, kind = Path(options.file).name, repr((header, replace(options, file="")))
        first, columns = self._encodings.setdefault(kind, (name, own))
        if columns != own:
            raise ValueError(
                f"{first} and {name} give different columns of X when read apart; call "
                f"read({first!r}, test={name!r}), or declare two datasets if they are unrelated"
            )

    def _locate(self, name: str) -> Path:
        if name in self.files:
            return self.files[name]
        archives = [path for path in self.files.values() if is_archive(path.name)]
        if len(archives) != 1:
            raise ValueError(f"its files are {', '.join(self.files)}, not {name}")
        member = extract(archives[0], name, unpacked := self._scratch / "unpacked")
        return unpacked.replace(self._scratch / member.replace("/", "_"))


def load_fetched(folder: Path, scratch: Path) -> Data:
    return Data(read_receipt(folder).dataset, folder.absolute(), scratch)


def _without_target(options: DataFile) -> dict[str, Any]:
    """Return what a file holds, or nothing if it is for the studies' reader to encode."""
    from scipy import sparse

    from ridgebench.tables.dataset import read_frame
    from ridgebench.tables.formats import is_svmlight, open_text
    from ridgebench.tables.r_data import is_r_data, read_r_object

    if is_r_data(options.file):
        elements = read_r_object(options.file, options.sheet, options.encoding)
        X, y = elements.get("x"), elements.get(options.target or "y")
        # The table reader takes neither a sparse matrix nor several targets.
        is_table = y is None or not (sparse.issparse(X) or np.squeeze(y).ndim > 1)
        if options.target is None or not is_table:
            return elements | {k: v for k, v in {"X": X, "y": y}.items() if v is not None}
    if options.target is None and not is_svmlight(file := open_text(options)):
        return {"table": read_frame(file, options)}
    return {}


def _as_keys(message: str) -> str:
    """Name the keys of an entry where the reader names the options of `ridgebench study`."""
    message = message.replace("--no-header", "`header: false`")
    return re.sub(r"(?<!\S)--([a-z]+)\b", r"`\1:`", message)
