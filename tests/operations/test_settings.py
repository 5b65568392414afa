import pytest

from operations.settings import Settings, load_settings
from preprocessor.errors import InvalidInput


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "scenthound.toml"


def test_flags_beat_variables_which_beat_the_file(file, monkeypatch):
    file.write_text('port = 1\nhost = "a"\ndelay = 3')
    monkeypatch.setenv("SCENTHOUND_PORT", "2")
    monkeypatch.setenv("SCENTHOUND_HOST", "b")
    settings = load_settings(port=3, host=None)
    assert (settings.port, settings.host, settings.delay) == (3, "b", 3)


def test_the_file_as_windows_and_people_write_it(file):
    file.write_bytes(b'\xef\xbb\xbf# mine\r\nConnections-Per-Host = "2"\r\n\r\nSCENTHOUND_DELAY = 5\r\n')
    settings = load_settings()
    assert (settings.connections_per_host, settings.delay) == (2, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dealy = 1", "dealy: unknown name"),
        ("delay = -1", "delay"),
        ('data = "~no-such-user/pages"', "nobody's home"),
        ("token = hunter2", "line 1"),
        ('[logins."a.test"]\ncookies = "hunter2"', "logins.a.test.cookies"),
    ],
)
def test_a_fault_is_named_and_no_secret_is_repeated(file, text, cause):
    file.write_text(text)
    with pytest.raises(InvalidInput, match=cause) as error:
        load_settings()
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("blank", ["", " "])
def test_a_blank_setting_is_unset(file, monkeypatch, blank):
    defaults = load_settings()
    names = list(Settings.model_fields)
    file.write_text("".join(f'{name} = "{blank}"\n' for name in names))
    assert load_settings(host=blank).model_dump() == defaults.model_dump()

    file.write_text('host = "a"')
    for name in set(names) - {"logins"}:  # whose variable is JSON
        monkeypatch.setenv(f"SCENTHOUND_{name.upper()}", blank)
    assert load_settings(host=blank).model_dump() == defaults.model_dump() | {"host": "a"}
