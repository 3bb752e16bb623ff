"""ctxe mcp"""

import os

import click

from ctxe.clients.instructions import is_instructed
from ctxe.clients.server_entry import CLIENT_VARIABLE, FORMAT_VARIABLE, RESOURCES_VARIABLE
from ctxe.tools.table import only_for_agents, tools_of, when_to_ask


@click.command()
@click.option("--tools", "sets", multiple=True, metavar="SETS", help="Add agent, navigate, insight, code, or all.")
@click.option(
    "--format",
    "reply_format",
    type=click.Choice(["both", "text"]),
    default="both",
    envvar=FORMAT_VARIABLE,
    show_envvar=True,
    help="Reply with both structuredContent and text (the default), or with compact text alone.",
)
@click.option(
    "--resources/--no-resources",
    default=True,
    envvar=RESOURCES_VARIABLE,
    show_envvar=True,
    help="Offer chunks and records as resources (the default).",
)
def mcp(sets: tuple[str, ...], reply_format: str, resources: bool) -> None:
    """Serve semantic_search and ask_context over MCP, on stdio."""
    names = ",".join(sets).split(",")
    tools = tools_of(names)
    from ctxe.server.stdio import serve
    from ctxe.server.tool_list import Offer

    instructions = None if is_instructed(os.environ.get(CLIENT_VARIABLE, "")) else when_to_ask()
    serve(Offer(tools, only_for_agents(names), reply_format == "text", resources, instructions))
