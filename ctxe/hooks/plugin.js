// Written by `ctxe install --hooks`: hands OpenCode's and Kilo Code's tool calls to `ctxe hook`.
import { execFile } from "node:child_process";

const COMMAND = ["ctxe", "hook"];
const TOOLS = new Set(["edit", "write", "multiedit", "patch", "apply_patch", "grep", "bash", "shell", "read"]);

// Resolves to the hook's advice, or to "" whatever goes wrong: a hook never stops the agent.
function advice(payload) {
  return new Promise((resolve) => {
    const child = execFile(COMMAND[0], COMMAND.slice(1), { timeout: 15000, windowsHide: true }, (error, stdout) => {
      try {
        resolve(error ? "" : JSON.parse(stdout).hookSpecificOutput.additionalContext);
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  });
}

function adviser(cwd) {
  let rules;
  return {
    rules: (session_id) => (rules ??= advice({ hook_event_name: "SessionStart", session_id, cwd })),
    after: (session_id, tool_name, tool_input, tool_response) =>
      advice({ hook_event_name: "PostToolUse", session_id, cwd, tool_name, tool_input, tool_response }),
  };
}

// OpenCode 1 and Kilo Code.
export const Ctxe = async ({ directory }) => {
  const ctxe = adviser(directory);
  const pendingArguments = new Map();
  return {
    "experimental.chat.system.transform": async (input, output) => {
      const rules = await ctxe.rules(input.sessionID);
      // A part of its own would be sent as a second system message, which some models' templates refuse.
      if (rules) output.system.push([output.system.pop(), rules].filter(Boolean).join("\n\n"));
    },
    // Older releases pass a tool's arguments only before the call.
    "tool.execute.before": async (input, output) => {
      if (TOOLS.has(input.tool)) pendingArguments.set(input.callID, output.args);
    },
    "tool.execute.after": async (input, output) => {
      if (!TOOLS.has(input.tool)) return;
      const args = input.args ?? pendingArguments.get(input.callID);
      pendingArguments.delete(input.callID);
      const text = await ctxe.after(input.sessionID, input.tool, args, output.output);
      if (text) output.output += `\n\n${text}`;
    },
  };
};

// OpenCode 2.
async function setup(context) {
  const ctxe = adviser(context.location.directory);
  await context.session.hook("context", async (event) => {
    const text = await ctxe.rules(event.sessionID);
    if (!text) return;
    const last = event.system.pop();
    event.system.push(last ? { ...last, text: `${last.text}\n\n${text}` } : { type: "text", text });
  });
  await context.tool.hook("execute.after", async (event) => {
    if (event.status !== "completed" || !TOOLS.has(event.tool)) return;
    const content = event.result.content ?? JSON.stringify(event.result.output ?? "");
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const said = parts.map((part) => part.text ?? "").join("\n");
    const text = await ctxe.after(event.sessionID, event.tool, event.input, said);
    if (text) event.result = { ...event.result, content: [...parts, { type: "text", text }] };
  });
}

export default { id: "ctxe", server: Ctxe, setup };
