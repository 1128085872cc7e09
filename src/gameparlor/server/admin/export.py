"""Writes the match history as CSV or JSON. It reads the database file, so no table waits."""

import csv
import json
from pathlib import Path
from typing import TextIO

from gameparlor.errors import ParlorError
from gameparlor.server.storage import database, datadir, schema

_COLUMNS = (
    *("match", "game", "table", "ended_at", "standard", "private"),
    *("name", "account", "score", "outcome", "assisted", "best_word"),
)
_RESULTS = """SELECT id, game, table_name, strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, 'unixepoch'),
    standard, private, name, account, score, outcome, assisted, best_word
    FROM results JOIN matches ON id = match ORDER BY match, seat"""
_MATCHES = """SELECT json_object(
    'match', id, 'game', game, 'table', table_name,
    'ended_at', strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, 'unixepoch'),
    'standard', json(iif(standard, 'true', 'false')),
    'private', json(iif(private, 'true', 'false')),
    'settings', json(settings),
    'detail', json(iif(
        EXISTS (
            SELECT 1 FROM results WHERE match = id AND account IN (SELECT account FROM renames)
        ),
        with_current_names(detail, (
            SELECT json_group_object(seat, name) FROM results WHERE match = id
        )),
        detail
    )),
    'players', json((  -- the JSON subtype does not reliably survive a subquery
        SELECT json_group_array(json_object(
            'name', name, 'account', account, 'score', score, 'outcome', outcome,
            'assisted', json(iif(assisted, 'true', 'false')), 'best_word', best_word
        )) FROM results WHERE match = id
    ))
) FROM matches ORDER BY id"""


def export_matches(data_directory: Path, output: TextIO, *, as_json: bool, with_bom: bool) -> None:
    """As CSV, a row for each player of each match. As JSON, a line for each match."""
    with datadir.read_database(data_directory / database.FILE_NAME) as connection:
        if connection.execute("PRAGMA user_version").fetchone()[0] != len(schema.STEPS):
            raise ParlorError("the database is of another version: start the server on it first")
        if as_json:
            connection.create_function("with_current_names", 2, _replace_names_in_detail)
            output.writelines(f"{line}\n" for (line,) in connection.execute(_MATCHES))
            return
        if with_bom:  # without it, Excel decodes the file in the system's legacy code page
            output.write("\N{BYTE ORDER MARK}")
        # All text is quoted, as some spreadsheets would split a name at a semicolon.
        writer = csv.writer(output, quoting=csv.QUOTE_STRINGS)
        writer.writerow(_COLUMNS)
        for match, game, table, ended_at, *rest in connection.execute(_RESULTS):
            writer.writerow([match, game, _inert(table), ended_at, *map(_inert, rest)])


def _replace_names_in_detail(detail_json: str, names_json: str) -> str:
    """A stored round's `words` are in seat order, under the names from before any rename."""
    detail, names_by_seat = json.loads(detail_json), json.loads(names_json)
    if "words" in detail:
        word_lists = enumerate(detail["words"].values())
        detail["words"] = {names_by_seat[str(seat)]: words for seat, words in word_lists}
    return json.dumps(detail, ensure_ascii=False)


def _inert(cell: object) -> object:
    """A leading quote keeps a spreadsheet from seeing a formula or a number."""
    return f"'{cell}" if isinstance(cell, str) and cell and not cell[0].isalpha() else cell
