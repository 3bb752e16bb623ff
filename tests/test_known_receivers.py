"""A call through an interface or a typed object reaches only the code that can answer it."""

RELAY = """package relay

type Service interface{ Start() error }
type Spool struct{}
type Cache struct{}

func (s *Spool) Start() error { return nil }
func (c *Cache) Start() error { return nil }
func NewCache() Service { return &Cache{} }
func Open() (Service, error) {
	if broken { return nil, failure }
	made := NewCache()
	return made, nil
}
func Pick(given Service) Service {
	if given != nil { return given }
	return &Cache{}
}

func made() { NewCache().Start() }
func opened() { it, _ := Open(); it.Start() }
func declared() { var it Service = &Spool{}; it.Start() }
func picked() { Pick(nil).Start() }
func changed() { it := NewCache(); for { it.Start(); it = &Spool{} } }
func given(it Service) { it.Start() }
"""


def test_a_go_interface_that_holds_one_type_reaches_only_that(repo):
    relay = repo({"go.mod": "module relay\n", "relay.go": RELAY})

    def users(symbol):
        return {it["within"] for it in relay.call("find_references", symbol=symbol)["references"]}

    unknown = {"picked", "changed", "given"}
    assert users("Spool.Start") == {"declared", *unknown}
    assert users("Cache.Start") == {"made", "opened", *unknown}
    assert relay.call("trace_path", source="opened", target="Cache.Start")["paths"]
    assert not relay.call("trace_path", source="opened", target="Spool.Start")["paths"]


def test_an_action_that_is_taken_from_a_store_leads_to_its_code(repo):
    shop = repo(
        {
            "cart.ts": """import { create } from 'zustand';
interface Cart { add: () => void }
function save() {}
const useCart = create<Cart>()(() => ({ add: () => save() }));
function Buy() { const add = useCart((state) => state.add); add(); }
function empty(): Cart { return { add: () => {} }; }
"""
        }
    )
    assert shop.call("trace_path", source="Buy", target="save")["paths"]
    assert not shop.call("trace_path", source="empty", target="save")["paths"]
