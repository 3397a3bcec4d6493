import json

import pytest

from otw import config


def load(tmp_path, data):
    (tmp_path / "config.json").write_bytes(data if isinstance(data, bytes) else data.encode())
    return config.load(str(tmp_path))


def test_a_partial_file_keeps_the_other_defaults(tmp_path):
    loaded = load(tmp_path, json.dumps({"models": {"claude": {"mid": "x"}}, "keepDays": 0}))

    assert loaded.models["claude"] == {"small": "haiku", "mid": "x", "large": "opus"}
    assert (loaded.keep_days, loaded.brief_chars) == (0, 6000)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = '\r\n{\r\n  "exclude": ["비밀"]\r\n}\r\n\r\n'

    assert load(tmp_path, text.encode(encoding)).exclude == ["비밀"]


@pytest.mark.parametrize(
    ("text", "problem", "fix"),
    [
        ("", "is empty", "{}"),
        ('{"capture": false,\n}', "line", "last comma"),
        ("{\n// quokka\n}", "line 2", "comment"),
        ('{"exclude": ["C:\\quokka"]}', "line 1", "backslash"),
        ('{"capture": "quokka"}', '"capture"', "true or false"),
        ('{"briefChars": true}', '"briefChars"', "whole number"),
        ('{"keepDays": -1}', '"keepDays"', "0 or more"),
        ('{"exclude": "quokka"}', '"exclude"', "list"),
        ('{"stages": {"retreiver": "quokka"}}', '"stages.retreiver"', ""),
        ('{"capture": false, "capture": true}', "twice", "Keep one"),
        ("[]", "not an object", "braces"),
        (b'{"exclude": ["\xe9"]}', "not UTF-8", "UTF-8"),
    ],
)
def test_a_faulty_file_is_refused_by_key_or_line_and_never_by_value(tmp_path, text, problem, fix):
    with pytest.raises(config.ConfigInvalid, match=problem) as refused:
        load(tmp_path, text)

    assert fix in refused.value.fix
    assert "quokka" not in f"{refused.value} {refused.value.fix}"


@pytest.mark.skipif("sys.platform == 'win32'", reason="POSIX paths")
@pytest.mark.parametrize(
    ("entry", "directory", "excluded"),
    [
        ("/work/client", "/work/client/api", True),
        ("/work/client/", "/work/client", True),
        ("/work/client", "/work/clients", False),
        ("/work/[old] client", "/work/[old] client/api", True),
        ("/work/*/secret", "/work/a/secret/api", True),
        ("**/secret/**", "/work/secret", True),
        ("client-*", "/work/client-a/api", True),
        ("client", "/work/my-client", False),
    ],
)
def test_exclude_takes_directories_and_patterns(entry, directory, excluded):
    assert config.Config({"exclude": [entry]}).excludes(directory) is excluded
