import pytest

from ctxe.config import load_settings, user_config_path
from ctxe.system.errors import CtxeError


def write_user_config(data):
    user_config_path().parent.mkdir(parents=True, exist_ok=True)
    user_config_path().write_bytes(data if isinstance(data, bytes) else data.encode())


def test_variables_beat_the_workspace_which_beats_the_user(repo, monkeypatch):
    write_user_config('[reply]\nmax_bytes = 3000\n[ask]\neffort = "high"\n[glossary]\na = "one"\nb = "two"\n')
    monkeypatch.setenv("CTXE_REPLY_MAX_BYTES", "4000")
    settings = load_settings(repo({".ctxe.toml": '[glossary]\nb = "three"\n'}, index=False).root)
    assert (settings.reply.max_bytes, settings.ask.effort) == (4000, "high")
    assert settings.glossary == {"a": "one", "b": "three"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    write_user_config(f'[glossary]{newline}"größe" = "size"{newline}'.encode(encoding))
    assert load_settings().glossary == {"größe": "size"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ask]\nefort = 'min'", "unknown key `ask.efort`. Did you mean `effort`?"),
        ("[replies]\nmax_bytes = 1", "unknown key `replies`. Did you mean `reply`?"),
        ("[ask]\neffort = 'max'", "`ask.effort` must be one of high, medium, min, not 'max'."),
        ("[reply]\nmax_bytes = '9000'", "`reply.max_bytes` must be a whole number of at least 2000, not '9000'."),
        ("[attributes]\na.rank = 1\nb.rank = 'x'", "`attributes.b.rank` must be a whole number, not 'x'."),
        ("[attributes.a]\npaterns = []", "unknown key `attributes.a.paterns`. Did you mean `patterns`?"),
        ("[search.path_weights]\n'a/' = 2\n'b/' = -1", "`search.path_weights.b/` must be a number"),
        ("model = 'gpt'", "`model` must be a table, not 'gpt'."),
        ("[ask", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(text, expected):
    write_user_config(text)
    with pytest.raises(CtxeError) as caught:
        load_settings()
    assert caught.value.message.startswith(f"{user_config_path()}: ")
    assert expected in caught.value.message


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("CTXE_REPLY_MAX_BYTES", "lots")
    with pytest.raises(CtxeError, match=r"CTXE_REPLY_MAX_BYTES: .* must be a whole number"):
        load_settings()


@pytest.mark.parametrize("text", ["model.api_base = 'http://x'", "embeddings.model = 'x'", "ask.effort = 'high'"])
def test_a_repository_cannot_choose_a_model_or_spend_more(repo, text):
    with pytest.raises(CtxeError, match="a repository may not set"):
        repo({".ctxe.toml": text})
