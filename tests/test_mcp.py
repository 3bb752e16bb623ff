import asyncio
import json
import os
import re
from urllib.parse import quote

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from scripted import QUESTION, SHOP
from wire import CTXE, Server

from ctxe.tools import schemas
from ctxe.tools.schemas import input_schema
from ctxe.tools.table import AGENT_TOOLS, SUBAGENT_TOOLS, TOOLSETS, tools_of


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_client_searches_asks_and_reads_resources(repo, mode):
    shop = repo(SHOP)
    workspace = str(shop.root)

    async def session():
        server = StdioServerParameters(command=CTXE[0], args=[*CTXE[1:], "mcp"], env=dict(os.environ), cwd=workspace)
        async with Client(server, mode=mode) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["semantic_search", "ask_context"]
            assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

            found = await client.call_tool("semantic_search", {"workspace": workspace, "queries": ["apply_discount"]})
            best = found.structured_content["results"][0]
            assert best["symbol"] == "Cart.apply_discount" and best["content"] in found.content[0].text
            chunk = await client.read_resource(
                f"ctxe://chunks/{best['chunk_id']}?workspace={quote(workspace, safe='')}"
            )
            assert best["content"] in chunk.contents[0].text
            for uri, words in [
                (f"ctxe://chunks/99999?workspace={workspace}", "Missing: 99999"),
                (f"ctxe://records/7?workspace={workspace}", "no record 7"),
                (f"ctxe://chunks/1?workspace={shop.root.parent}", "not indexed"),
                ("ctxe://nothing", "no resource"),
            ]:
                with pytest.raises(MCPError, match=words) as unknown:
                    await client.read_resource(uri)
                assert (unknown.value.code, unknown.value.data["uri"]) == (-32602, uri)

            arguments = {"workspace": workspace, "query": QUESTION}
            asked = (await client.call_tool("ask_context", arguments)).structured_content
            assert (asked["status"], asked["mode"]) == ("completed", "evidence_only")
            (record,) = (await client.list_resources()).resources
            assert asked["answer"] in (await client.read_resource(record.uri)).contents[0].text
            assert len((await client.list_resource_templates()).resource_templates) == 2
            (shop.workspace.state / "records/1.json").write_text("{")
            with pytest.raises(MCPError, match="corrupt") as damaged:
                await client.read_resource(record.uri)
            assert damaged.value.code == -32603

    asyncio.run(session())


def test_a_failure_is_structured_and_the_server_lives_on(repo, tmp_path):
    shop, bare = repo(SHOP), repo({"a.py": ""}, index=False)
    with Server() as server:
        for tool, arguments, code, words in [
            ("semantic_search", {"workspace": str(bare.root)}, "NOT_INDEXED", f"ctxe index {bare.root}"),
            ("semantic_search", {"workspace": str(tmp_path / "gone")}, "WORKSPACE_NOT_FOUND", "does not exist"),
            ("semantic_search", {"workspace": "."}, "INVALID_PARAMS", "not an absolute path"),
            ("semantic_search", {}, "INVALID_PARAMS", "`workspace` is required"),
            ("find_references", {}, "INVALID_PARAMS", "--tools navigate"),
        ]:
            result = server.reply(server.start_call(tool, queries=["cart"], **arguments))
            error = result["structuredContent"]["error"]
            assert (result["isError"], error["code"]) == (True, code) and words in error["message"]
            assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        assert server.call("semantic_search", workspace=str(shop.root), queries='["cart"]')["results"]
    assert (server.process.returncode, bare.workspace.registered) == (0, False)


def test_calls_at_the_same_moment_all_see_an_edit(repo):
    shop = repo(SHOP)
    with Server("--tools", "all") as server:
        assert len(server.reply(server.start("tools/list", {}))["tools"]) == sum(map(len, TOOLSETS.values()))
        shop.write("new.py", "def gift_wrap(): ...\n")
        for _ in range(12):
            server.start_call("semantic_search", workspace=str(shop.root), queries=["gift_wrap"])
        for _, message in zip(range(12), server.messages(), strict=False):
            assert message["result"]["structuredContent"]["results"][0]["path"] == "new.py"


@pytest.mark.parametrize("tool", tools_of(["all"]), ids=lambda tool: tool.name)
def test_every_tool_has_valid_schemas_and_describes_each_argument(tool):
    inputs, outputs = schemas.input_schema(tool), schemas.output_schema(tool)
    for schema in (inputs, outputs):
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["type"] == "object"
    assert "workspace" in inputs["properties"]
    assert [name for name, argument in inputs["properties"].items() if not argument.get("description")] == []


def listed(*options):
    with Server(*options) as server:
        return server.reply(server.start("tools/list", {}))["tools"]


def test_the_tool_lists_are_small():
    installed, everything = listed("--tools", "agent"), listed("--tools", "all")
    assert sorted(tool["name"] for tool in installed) == sorted(AGENT_TOOLS)
    assert all(tool.pop("outputSchema")["properties"] for tool in installed)
    assert len(json.dumps(everything)) < 40_000
    assert {tool["name"] for tool in everything if "_meta" not in tool} == set(AGENT_TOOLS)


def shown_bytes(tools, names):
    shown = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in tools if tool["name"] in names]
    return len(json.dumps(shown))


def test_the_installed_tools_cost_little_and_a_named_set_is_described_in_full():
    installed = listed("--tools", "agent", "--format", "text")
    assert shown_bytes(installed, AGENT_TOOLS) < 3_300 and shown_bytes(installed, SUBAGENT_TOOLS) < 2_200
    for tool in installed:
        schema = tool["inputSchema"]
        jsonschema.Draft202012Validator(schema).validate(dict.fromkeys(["rare"]) | examples(schema))
        assert "outputSchema" not in tool
    arguments = {tool["name"]: tool["inputSchema"]["properties"] for tool in listed("--tools", "agent,navigate")}
    assert "rename" in arguments["find_references"] and "effort" not in arguments["ask_context"]


def examples(schema):
    return {name: {"string": "x", "array": ["x"]}[schema["properties"][name]["type"]] for name in schema["required"]}


@pytest.mark.parametrize("daemon", ["off", "on"])
def test_a_model_gets_compact_text_that_names_only_what_is_served(repo, daemon):
    files = {
        "rates.py": "def rate(country):\n    return 2\n\n\ndef fee():\n    return 1\n",
        "tax.py": "from rates import fee, rate\n\n\ndef tax(price):\n    return price * rate('de') + fee()\n",
    }
    shop = repo(files, git=True)
    shop.write("rates.py", files["rates.py"].replace("country", "country, year"))
    unserved = {tool.name for tool in tools_of(["all"])} - set(AGENT_TOOLS)
    with Server("--tools", "agent", env=os.environ | {"CTXE_REPLY_FORMAT": "text", "CTXE_DAEMON": daemon}) as server:

        def text(tool, **arguments):
            result = server.reply(server.start_call(tool, **{"workspace": str(shop.root)} | arguments))
            (part,) = result["content"]
            assert "structuredContent" not in result
            assert not unserved & set(re.findall(r"(?<!ctxe )\b\w+", part["text"]))
            return part["text"]

        assert text("read_code", targets=["tax", "fee"], max_lines=50).split("\n") == [
            "tax — function · tax.py:4-5",
            "4 def tax(price):",
            "5     return price * rate('de') + fee()",
            "",
            "fee — function · rates.py:5-6",
            "5 def fee():",
            "6     return 1",
            "",
            "Some of what it uses: rates.py:rate",
        ]
        assert "tax.py" in text("check_changes") and "tax.py" in text("find_references", symbol="rate")
        assert "`ctxe files`" in text("read_code", targets=["gone/away.py"])
        assert text("search_text", pattern="zebra") and text("trace_path", source="fee", target="tax")
        assert text("read_code", targets=["tax"], workspace=str(shop.root.parent)).startswith("NOT_INDEXED: ")


def test_every_enum_of_an_argument_has_a_type():
    schemas = json.dumps([input_schema(tool) for tool in tools_of(["all"])])
    enums = re.findall(r'\{[^{}]*"enum"[^{}]*\}', schemas)
    assert len(enums) > 10 and all('"type"' in schema for schema in enums)
