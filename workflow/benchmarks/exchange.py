"""Pass data and answers between environments whose pickles do not mix."""

import json
from pathlib import Path
from typing import Any, List

import numpy as np
from scipy import sparse


def save(value: Any, folder: Path) -> None:
    """Write arrays, sparse matrices and plain values, in any nesting of lists and dicts."""
    folder.mkdir(parents=True)
    files: List[str] = []

    def encode(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        if sparse.issparse(item):
            item = item.tocsr()
            return {"csr": [item.data, item.indices, item.indptr], "shape": item.shape}
        if not isinstance(item, np.ndarray):
            raise TypeError(f"Cannot pass a {type(item).__name__} between environments")
        files.append(f"{len(files)}.npy")
        np.save(folder / files[-1], item, allow_pickle=False)
        return {"npy": files[-1]}

    (folder / "value.json").write_text(json.dumps(value, default=encode))


def load(folder: Path) -> Any:
    def decode(item: Any) -> Any:
        if "npy" in item:
            return np.load(folder / item["npy"])
        if "csr" in item:
            return sparse.csr_matrix(tuple(item["csr"]), shape=item["shape"])
        return item

    return json.loads((folder / "value.json").read_text(), object_hook=decode)
