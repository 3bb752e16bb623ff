"""How Rails spells a controller."""

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import Expr
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.nodes import FUNCTIONS, Call
from ctxe.syntax.wiring.selectors import keyword
from ctxe.syntax.wiring.texts import Texts


def _controller(texts: Texts, call: Call, node: Node, scopes: list[Call]) -> Expr | None:
    """`'pages#show'`, `resources :pages`, or `post :publish` inside that. Rails finds a controller by its file."""
    tree = texts.tree

    def word(of: Call, *keywords: str) -> str:
        given = [keyword(tree, of, name) for name in keywords]
        return tree.text(next((each for each in (*given, *of.arguments[:1]) if each), None)).strip("\"':/")

    def controller_of(resource: Call) -> str:
        plural = word(resource, "controller")
        return plural + "s" if resource.name == "resource" and not keyword(tree, resource, "controller") else plural

    controller, _, action = tree.text(node).strip("\"':/").rpartition("#")
    if call.name.startswith("resource"):
        controller, action = controller_of(call), ""
    elif not controller:
        resources = [each for each in scopes if each.name.startswith("resource")]
        if not resources or not action.isidentifier():
            return None
        controller = controller_of(resources[0])
    modules = [word(each, "module") for each in scopes if each.name == "namespace" or keyword(tree, each, "module")]
    module = f.Import("/".join(["controllers", *reversed(modules), f"{controller}_controller"]))
    holder = f.Member(f.MAIN_CLASS, module)
    if not action:
        return holder
    texts.r.refer_at(f.Member(action, holder), f.AS_STRING, node.end_byte - len(action) - 1, action)
    return f.Member(action, holder)


HABITS = Habits(_controller, FUNCTIONS | {"block"})
