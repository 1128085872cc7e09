"""The arguments and the output formats of parlor-admin."""

import json

import pytest

from tests.released.test_2_0_0 import copy_server_data
from tools.harness import ASCII_LOCALE, Server


@pytest.fixture
def export(tmp_path, run):
    copy_server_data(tmp_path)
    Server(tmp_path).stop()  # which upgrades the schema
    return lambda *options, **env: run(
        "parlor-admin", "--data-dir=server", "export", *options, **env
    )


def test_export_bom_adds_a_byte_order_mark_to_csv_only(export):
    plain = export()[1]
    assert plain.startswith('"match"')
    assert export("--bom", **ASCII_LOCALE) == (0, "\ufeff" + plain, "")
    assert "not allowed with" in export("--bom", "--json")[2]


def test_exported_players_are_an_array_in_every_match(export):
    matches = map(json.loads, export("--json")[1].splitlines())
    names = [[player["name"] for player in match["players"]] for match in matches]
    assert names == [["Ann", "Bob"], ["Dee"], ["Ann"], ["Ann", "Bob"]]


@pytest.mark.parametrize("command", ["kick", "mute", "ban", "pardon"])
def test_help_says_how_to_give_an_account_id(run, command):
    output = run("parlor-admin", command, "--help")[1]
    assert ("NAME|#ID" in output, "'#12'" in output) == (True, True)
    assert "ADDRESS" in output
