"""Read a YAML file that people type, with every scalar as text, so that `0.50` and `no` stay so."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from ridgebench.suite.errors import mistakes_in

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _UniqueKeyLoader(_Loader):  # type: ignore[misc, valid-type]
    """YAML lets a repeated key replace the first, which would drop an entry in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise yaml.MarkedYAMLError(None, None, f"{repeated} stands twice", node.start_mark)
        return mapping


def read_yaml(path: Path) -> dict[str, Any]:
    with mistakes_in(path), path.open("rb") as stream:
        try:
            return as_mapping(yaml.load(stream, _UniqueKeyLoader) or {}, "the file")
        except yaml.YAMLError as error:
            raise ValueError(" ".join(str(error).split())) from None


def as_text(value: Any, subject: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{subject} must be a single value")
    return value


def as_texts(value: Any, subject: str) -> list[str]:
    return [as_text(item, subject) for item in (value if isinstance(value, list) else [value])]


def as_choice(value: Any, subject: str, choices: Collection[str]) -> str:
    if as_text(value, subject) not in choices:
        raise ValueError(f"{subject} must be one of {', '.join(choices)}, not {value!r}")
    return value


def as_mapping(value: Any, subject: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{subject} must hold `name: value` entries")
    return value


def require_keys(entry: dict[str, Any], needed: set[str], optional: set[str]) -> None:
    if unknown := sorted(entry.keys() - needed - optional):
        raise ValueError(f"{unknown[0]!r} is not among {', '.join(sorted(needed | optional))}")
    if absent := sorted(needed - entry.keys()):
        raise ValueError(f"{absent[0]} is missing")
