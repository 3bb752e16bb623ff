"""The values here are put together at run time, so that no scanner takes this file for a leak."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe.models.gate import MASK, file_text

GENERATED = "k7" + "Tq2mZ9xw4RbN5vLc8"
MADE_UP = "Lantern" + "77!"
KEY_LINE = "MIIE" + "vQ7b" * 15
PEM = "-----{} RSA PRIVATE KEY-----"


def mask(text, known=(), path=""):
    return file_text(text, path, known)


@pytest.mark.parametrize(
    ("path", "template", "secret"),
    [
        # A service's format is enough.
        ("a.py", "# {} is the old one", "glpat-" + "x7Kq2Zp9Lm4Vb8Nw3Rt6"),
        ("a.md", "é, then {}", "ghp_" + "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vW2xYz"),
        ("a.py", "id = {}", "AKIA" + "Q7" * 8),
        # So is a place.
        ("a.py", "postgres://app:{}@db/app", "swordfish"),
        ("a.go", 'sql.Open("pg", "app:{}@tcp(db)/app")', "swordfish"),
        ("a.sh", "git clone https://{}@host/repo", GENERATED),
        ("a.txt", "Bearer {}", "t0k" * 9),
        ("a.py", f"{PEM.format('BEGIN')}\n{{}}\n{PEM.format('END')}", "MIIE" * 11),
        ("a.py", '    "{}\\n"', KEY_LINE),
        # Or a name.
        ("a.py", 'DB_PASSWORD: str = "{}"', "hunter2hunter2"),
        ("run.log", '{{"password" : "{}"}}', "hunter2hunter2"),
        ("a.go", 'var apiToken string = "{}"', GENERATED),
        ("a.cs", 'public string ApiKey {{ get; set; }} = "{}";', "0f" * 16),
        ("a.ts", 'const token =\n  process.env.TOKEN ?? "{}";', GENERATED),
        ("a.py", 'os.getenv("TOKEN", "{}")', GENERATED),
        ("a.cs", '"Host=db;Password={};Port=1"', "hunter22"),
        ("a.sh", 'run "${{TOKEN:-{}}}"', GENERATED),
        ("a.js", "fetch('/a?token={}&page=2')", GENERATED),
        # In configuration, whatever the value looks like.
        ("a.yml", "db:\n  password: {}  # local\n  user: app", "plain words too"),
        ("a.yml", "env:\n  - name: DB_PASSWORD\n    value: {}", "swordfish"),
        ("a.yml", "secret: >-\n  {}\nnext: kept", "swordfish"),
        ("a.yml", "kind: Secret\ndata:\n  ledger: {}\ntype: Opaque", "c3dvcmRmaXNo"),
        ("a.yml", "data:\n  ledger: {}\n  mode: database", "c3dvcmRmaXM="),
        ("a.properties", "mail.pwd={}\r\nmail.user=app\r\n", "swordfish"),
        ("a.yml", "- DB_PASSWORD=${{DB:-{}}}", "swordfish"),
        ("a.xml", "<name>db.password</name>\n<value>{}</value>", "swordfish"),
        ("a.json", '{{"apiKey": "{}", "port": 1}}', "swordfish"),
        ("a.xml", "<password>{}</password>", "swordfish"),
        ("Web.config", '<add key="SmtpPassword" value="{}" />', "swordfish"),
        # Or what the statement does.
        ("a.py", 'smtp.login("me", "{}")', MADE_UP),
        ("a.php", "hash_hmac('md5', $body, '{}');", "3fa9" * 8),
        ("a.sh", "mysql -u app -p{} shop", GENERATED),
        ("a.md", "| User | Password |\n| - | - |\n| app | {} |", MADE_UP),
        ("a.js", "new Client('{}')", GENERATED + GENERATED),
    ],
)
def test_a_secret_is_hidden_and_nothing_else(path, template, secret):
    assert mask(template.format(secret), path=path) == template.format(MASK)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'TOKEN_NAME = "csrf_token"\ntoken = make_token_for_oauth2(user)\nsecret = oauth2Secret'),
        ("a.py", 'url = f"db://{user}:{password}@host"\nssh://git@host'),
        ("a.py", 'token_type = "oauth2bearer"\nsecretAlgorithm = "sha256hmac"\ntoken_encoding = "base64url"'),
        ("a.py", 'fields = ["password1", "password2"]\nlogin(user, password=password1)'),
        ("a.py", 'cipher = load("aes-256-gcm", "hmac-sha256", "argon2id19")'),
        ("a.py", f'if text.startswith("{PEM.format("BEGIN")}"):\n    return read_traditional_private_key(text)'),
        ("a.yml", "token: ${{ secrets.TOKEN }}\nid-token: write\npassword:\n  min_length: 8\nsecret: /run/secrets/db"),
        ("a.yml", "handler: SessionToken::validate"),
        ("locales/de.json", '{"password": "Kennwort"}'),
        ("package.json", '{"js-token": "^1.2.3"}'),
    ],
)
def test_ordinary_text_stays_whole(path, text):
    assert mask(text, path=path) == text


def test_a_value_that_is_cut_short_is_still_hidden():
    assert mask(f'SECRET = "{GENERATED}') == f'SECRET = "{MASK}'


PARTS = [
    PEM.format("BEGIN"),
    PEM.format("END"),
    KEY_LINE,
    "\n",
    "token = ",
    "secret: |",
    '"',
    "://a:",
    "@",
    " ",
    "\ud800",
]


@given(st.lists(st.sampled_from(PARTS)).map("".join), st.sampled_from(["a.py", "a.yml"]))
def test_masking_keeps_line_numbers(text, path):
    assert mask(text, path=path).count("\n") == text.count("\n")
