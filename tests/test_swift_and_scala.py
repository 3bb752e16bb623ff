"""What a change breaks, and which uses write, in Swift and Scala."""

import random

import pytest
from graph_fixtures import CASES, Workbench

SHIP = """protocol Vessel { func dock() }
struct Ship: Vessel {
  var miles = 0
  init(name: String) {}
  func dock() {}
  func move(to port: String, then done: () -> Void = {}) {}
  func sink() {}
}
"""
SWIFT = {
    "App/Ship.swift": SHIP,
    "App/Extras/Ship+Flag.swift": "extension Ship { func flag() {} }\nextension Vessel { func honk() {} }\n",
    "App/Trip.swift": """func trip(other: UIView) {
  var ship = Ship(name: "a")
  ship.move(to: "b")
  ship.move(to: "c") { }
  ship.sink()
  other.sink()
  ship.miles += 1
  count(into: &ship.miles)
  if ship.miles == 2 { print(ship.miles.description) }
}
""",
}
TRAIN = """package rail
trait Vehicle { def stop(): Unit }
class Train(name: String) {
  var cars = List(1)
  def move(to: String, fast: Boolean = false): Unit = ()
  def scrap(): Unit = ()
}
object Train extends Vehicle {
  def stop(): Unit = ()
  def flag(): Unit = ()
}
"""
SCALA = {
    "rail/Train.scala": TRAIN,
    "rail/Trip.scala": """package rail
class Trip(other: java.io.File) {
  val train = new Train("a")
  train.move("b")
  train.move("c", fast = true)
  train.scrap()
  other.scrap()
  train.cars = Nil
  train.cars :+= 2
  train.cars ++ train.cars.tail
}
""",
}


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        (
            SWIFT,
            [
                ("to port: String", "toward port: String", [("Trip", 3), ("Trip", 4)]),
                ("to port: String", "to harbour: String, knots: Int = 1", []),
                ("to port: String", "to port: String, knots: Int", [("Trip", 3)]),
                ("name: String", "name: String, crew: Int", [("Trip", 2)]),
                ("  func sink() {}\n", "", [("Trip", 5)]),
                ("func dock() }", "func dock()\n  func refuel() }", [("Ship", 3)]),
                ("func dock() }", "func dock()\n  func flag()\n  func honk() }", []),
            ],
        ),
        (
            SCALA,
            [
                ("fast: Boolean", "quick: Boolean", [("Trip", 5)]),
                ("fast: Boolean = false", "fast: Boolean = false, knots: Int = 1", []),
                ("fast: Boolean = false", "fast: Boolean", [("Trip", 4)]),
                ("(name: String)", "(name: String, crew: Int)", [("Trip", 3)]),
                ("  def scrap(): Unit = ()\n", "", [("Trip", 6)]),
                ("stop(): Unit }", "stop(): Unit\n  def refuel(): Unit }", [("Train", 4)]),
                ("stop(): Unit }", "stop(): Unit\n  def flag(): Unit\n  def size: Int = 1 }", []),
            ],
        ),
    ],
    ids=["swift", "scala"],
)
def test_a_change_breaks_only_the_callers_that_no_longer_fit(repo, files, edits):
    project, (path, text) = repo(files, git=True), next(iter(files.items()))
    for old, new, expected in edits:
        project.write(path, text.replace(old, new))
        found = project.call("check_changes")["problems"]
        assert [(it["path"].rpartition("/")[2].partition(".")[0], it["line"]) for it in found] == expected, new
        assert all(it["certain"] for it in found), new


@pytest.mark.parametrize(("files", "symbol", "written"), [(SWIFT, "Ship.miles", 7), (SCALA, "Train.cars", 8)])
def test_a_use_reads_or_writes(repo, files, symbol, written):
    uses = repo(files).call("find_references", symbol=symbol)["references"]
    assert {(it["line"] - written, it["access"]) for it in uses} == {(0, "write"), (1, "write"), (2, "read")}


@pytest.mark.parametrize("language", ["swift", "scala"])
def test_half_typed_code_leaves_the_rest_bound(language):
    chance, files = random.Random(3), {}
    texts = [text for name, case in CASES.items() if name.startswith(language) for text in case.values()]
    for number in range(60):
        text = chance.choice(texts)
        for _ in range(6):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice("().,{}:_[ ") + text[at + chance.randrange(8) :]
        files[f"broken{number}/a.{language}"] = text
    whole = SWIFT if language == "swift" else SCALA
    moves = Workbench(files | whole).graph.references_in(whole)
    assert [each.confidence for each in moves if each.name == "move"] == ["high", "high"]
