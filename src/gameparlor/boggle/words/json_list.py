"""Finds the entries of a JSON word list: an array of strings, or the keys of an object."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice

from gameparlor.errors import ParlorError

MAX_WRAPPER_FIELDS = 50  # an object with more keys is a dictionary, not metadata around a list
# An object with one of these keys is clearly metadata around a list.
WRAPPER_KEYS = frozenset({"data", "dictionary", "entries", "list", "wordlist", "words"})

_STRING = r"""(?:"[^"\\\n]*+"|'[^'\\\n]*+')"""
# Python and JavaScript also allow single quotes and a trailing comma.
_ARRAY_LITERAL = rf"\s*+\[(?:\s*+{_STRING}\s*+,?+)*+\s*+\]\s*+"


def parse_json_entries(text: str, name: str, warn: Callable[[str], None]) -> list[str]:
    """`name` identifies the list in errors and warnings."""
    try:
        # A number is never an entry, and int() would reject a very long one.
        entries = _find_entries(document := json.loads(text, parse_int=len))
    except json.JSONDecodeError as error:
        if re.fullmatch(_ARRAY_LITERAL, text):
            return [string[1:-1] for string in re.findall(_STRING, text)]
        raise ParlorError(f"{name} is not valid JSON: {error}") from None
    except RecursionError:
        entries = None
    if entries is None:
        raise ParlorError(f"{name} is JSON, but not one array of strings or an object's keys")
    if isinstance(document, dict) and WRAPPER_KEYS.isdisjoint(document):
        if entries != list(document):
            warn(f"{name}: read the words inside the JSON object, and not its keys")
        elif _are_unlike_records(document):
            warn(f"{name}: read the JSON object's keys, and not the keys inside it")
    return entries


def _find_entries(value: object) -> list[str] | None:
    """None if `value` has no reading, or more than one."""
    if isinstance(value, dict):
        return _find_object_entries(value)
    if not isinstance(value, list):
        return None
    if all(isinstance(item, str) for item in value):
        return value
    return _find_only_string_array(value) if len(value) == 1 else None


def _find_object_entries(fields: dict[str, object]) -> list[str] | None:
    nested = [value for value in fields.values() if _has_nested_text(value)]
    if len(fields) > MAX_WRAPPER_FIELDS or _have_common_key(nested):
        return None if any(_iter_string_arrays(nested)) else list(fields)
    if isinstance(fields.get("words"), (list, dict)):
        return _find_entries(fields["words"])
    if not nested or _are_unlike_records(fields):
        return list(fields)
    if len(fields) > 1 and len(set(map(type, fields.values())) - {type(None)}) == 1:
        return None  # either words with their meanings, or named groups of words
    return _find_entries(nested[0]) if len(nested) == 1 else _find_only_string_array(nested)


def _has_nested_text(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, (str, list, dict)) for item in value)
    return isinstance(value, dict) and bool(value)


def _have_common_key(values: list[object]) -> bool:
    """Whether `values` are records of one kind, as the details of each word would be."""
    key_sets = [set(value) if isinstance(value, dict) else set() for value in values]
    return len(key_sets) > 1 and bool(set.intersection(*key_sets))


def _are_unlike_records(fields: dict[str, object]) -> bool:
    """Whether each value is an object of texts, as meanings are, though they share no key."""
    records = list(fields.values())
    return (
        WRAPPER_KEYS.isdisjoint(fields)
        and all(isinstance(r, dict) and set(map(type, r.values())) == {str} for r in records)
        and not _have_common_key(records)
    )


def _find_only_string_array(value: object) -> list[str] | None:
    arrays = list(islice(_iter_string_arrays(value), 2))
    return arrays[0] if len(arrays) == 1 else None


def _iter_string_arrays(value: object) -> Iterator[list[str]]:
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iter_string_arrays(item)
