"""Ruby, Elixir and shell have no types to go by: what an edit breaks there, and which uses write."""

import pytest

BEFORE = {
    "app/till.rb": """class Till
  attr_accessor :cash
  def initialize(shop); @cash = 0; end
  def open; end
  def pay(cents); end
  def note(text, urgent: false); end
  def tag(options); end
  def audit; end
  def to_s; end
end
""",
    "app/gone.rb": "class Gone\nend\n",
    "app/post.rb": "class Post < ApplicationRecord\n  before_save :stamp\n  def stamp; end\n  def create; end\nend\n",
    "config/initializers/rack.rb": "module Rack\n  class Attack; end\nend\n",
    "app/use.rb": """till = Till.new(1)
till.open
till.pay 5
till.note("a", urgent: true)
till.tag(a: 1, b: 2)
till.audit
till.to_s
Gone.new
till.cash += till.cash
Rack::Attack.throttle
create(Post)
""",
    "lib/orders.ex": """defmodule Shop.Orders do
  defstruct [:total]
  def cancel(id), do: id
  def list(page), do: page
  def name(id), do: id
end
defmodule Shop.Old do
end
""",
    "lib/desk.ex": """defmodule Shop.Desk do
  alias Shop.Orders
  def a(id), do: id |> Orders.cancel()
  def b(ids), do: Enum.map(ids, &Orders.list/1)
  def c(user), do: user.name
  def d, do: Orders.name(1)
  def e, do: {Shop.Old, Other.Old}
  def f(%Orders{total: total}), do: total
  def g(order), do: %Orders{order | total: 1}
end
""",
    "app/views/home.html.erb": '<a href="/tills">',
    "db/change.rb": 'drop_table "tills"\n',
    "spec/till_spec.rb": 'get "/tills/1"\n',
    "config/routes.rb": 'get "posts", to: "posts#index"\n',
    "app/posts_controller.rb": "class PostsController\n  def index; end\nend\n",
    "lib/log.sh": "LEVEL=1\nwarn() { :; }\n",
    "run.sh": '. lib/log.sh\nwarn\n[ $LEVEL = 2 ]\nread -r LEVEL\n: "${LEVEL:=3}"\necho "${LEVEL:-3}"\nLEVEL+=1\n',
    "lint.sh": "warn() { :; }\nwarn log\n",
}
EDITS = [
    ("app/till.rb", "initialize(shop)", "initialize(shop, user)"),
    ("app/till.rb", "def open;", "def open(key);"),
    ("app/till.rb", "pay(cents)", "pay(fee = 0, cents)"),
    ("app/till.rb", "urgent: false", "loud: false"),
    ("app/till.rb", "tag(options)", "tag(options, more = nil)"),
    ("app/till.rb", "  def audit; end\n  def to_s; end\n", ""),
    ("app/gone.rb", "class Gone\nend\n", ""),
    ("app/post.rb", "  def stamp; end\n  def create; end\n", ""),
    ("config/initializers/rack.rb", "module Rack\n  class Attack; end\nend\n", ""),
    ("lib/orders.ex", "cancel(id)", "cancel(id, why)"),
    ("lib/orders.ex", "list(page)", "list(page, size \\\\ 9)"),
    ("lib/orders.ex", "  def name(id), do: id\n", ""),
    ("lib/orders.ex", "defmodule Shop.Old do\nend\n", ""),
    ("app/views/home.html.erb", "/tills", "/"),
    ("db/change.rb", '"tills"', "1"),
    ("lib/log.sh", "warn() { :; }\n", ""),
]


def test_only_the_callers_that_break_are_problems(repo):
    made, texts = repo(BEFORE, git=True), dict(BEFORE)
    for path, old, new in EDITS:
        assert old in texts[path]
        texts[path] = texts[path].replace(old, new)
        made.write(path, texts[path])
    problems = made.call("check_changes")["problems"]
    assert sorted((each["path"], each["line"], each["certain"]) for each in problems) == [
        ("app/post.rb", 2, True),
        *[("app/use.rb", line, True) for line in (1, 2, 4, 6, 8)],
        *[("lib/desk.ex", line, True) for line in (3, 6, 7)],
        ("run.sh", 2, True),
    ]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Till.cash", [(3, "write"), (9, "read"), (9, "write")]),
        ("Orders.total", [(8, "read"), (9, "write")]),
        ("LEVEL", [(3, "read"), (4, "write"), (5, "write"), (6, "read"), (7, "write")]),
    ],
)
def test_a_use_reads_or_writes(repo, symbol, expected):
    references = repo(BEFORE).call("find_references", symbol=symbol)["references"]
    assert sorted({(each["line"], each["access"]) for each in references}) == expected
