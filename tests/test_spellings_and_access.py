"""find_references: a name in all its spellings, and which uses write a field."""

import pytest

from ctxe.system.errors import InvalidParams

# Each line that uses `level` ends with what it does to it.
USES = {
    "a.py": """
        class Tank:
            level = 0

            def work(self, other):
                self.level = 1  # write
                self.level += 1  # write
                self.level, other = 2, 3  # write
                other, self.level = 2, 3  # write
                del self.level  # write
                other = self.level  # read
                print(self.level, end="")  # read
                other[self.level] = 1  # read
                if self.level == 1: pass  # read
                if self.level <= 1: pass  # read
        """,
    "a.go": """
        package a

        type Tank struct{ level int }

        func work(t *Tank) {
            t.level++ // write
            scan(&t.level) // write
            _ = Tank{level: 3} // write
            n := t.level // read
            _ = n & t.level // read
        }
        """,
    "a.ts": """
        class Tank {
          level = 0;
          work(full: boolean) {
            this.level ??= 2; // write
            --this.level; // write
            const n = full ? this.level : 0; // read
            return this.level !== n; // read
          }
        }
        """,
    "Tank.java": """
        class Tank {
          int level;
          int work(Tank other) {
            level = 1; // write
            other.level <<= 2; // write
            return level >= 3 ? 1 : 0; // read
          }
        }
        """,
    "a.rs": """
        struct Tank { level: u32 }
        fn work(tank: &mut Tank) -> u32 {
            tank.level -= 1; // write
            fill(&mut tank.level); // write
            show(&tank.level); // read
            tank.level // read
        }
        """,
}


@pytest.mark.parametrize("path", USES)
def test_each_use_of_a_field_says_whether_it_reads_or_writes(repo, path):
    made = repo({path: USES[path]})
    lines = (made.root / path).read_text().split("\n")
    marked = {at: line.split()[-1] for at, line in enumerate(lines, 1) if line.endswith((" write", " read"))}
    uses = made.call("find_references", symbol="Tank.level")["references"]
    assert {use["line"]: use["access"] for use in uses} == marked
    writes = made.call("find_references", symbol="Tank.level", access="write")
    assert [use["line"] for use in writes["references"]] == [at for at, it in marked.items() if it == "write"]


def test_access_is_refused_for_what_is_not_a_value(repo):
    with pytest.raises(InvalidParams, match="is a method"):
        repo({"a.py": USES["a.py"]}).call("find_references", symbol="work", access="write")


def test_a_name_is_listed_in_every_spelling_by_layer(repo):
    made = repo(
        {
            "conf.go": 'package a\n\ntype Conf struct {\n\tIdleTimeout int `json:"idle_timeout"`\n}\n',
            "other.go": "package a\n\nvar idle, timeout int\n",
            "compose.yml": "environment:\n  APP_COMMON__IDLE_TIMEOUT: 5\n",
            "docs/flags.md": "Give `--idle-timeout`.\n",
            "schema.sql": "CREATE TABLE conf (idle_timeout int);\n",
            "web/form.html": '<input name="idleTimeout">\n',
            "conf_test.go": "package a\n\nvar c = Conf{IdleTimeout: 1}\n",
        }
    )
    for name in ("Conf.IdleTimeout", "idle-timeout"):
        uses = made.call("find_references", symbol=name, spellings=True)["references"]
        assert [(use["layer"], use["path"], use["spelling"]) for use in uses] == [
            ("code", "conf.go", "IdleTimeout"),
            ("schema", "schema.sql", "idle_timeout"),
            ("template", "web/form.html", "idleTimeout"),
            ("config", "compose.yml", "APP_COMMON__IDLE_TIMEOUT"),
            ("docs", "docs/flags.md", "idle-timeout"),
            ("test", "conf_test.go", "IdleTimeout"),
        ]
    assert (
        "config:\ncompose.yml\n  2 APP_COMMON__IDLE_TIMEOUT" in made.cli("refs", "idle_timeout", "--spellings").stdout
    )
    assert "No symbol is named" in made.cli("refs", "busy_timeout", "--spellings").stderr
