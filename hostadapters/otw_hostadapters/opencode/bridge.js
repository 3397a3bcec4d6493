// Off the Wall: hands OpenCode's events to otw-hook and applies its replies.
// `otw install opencode` writes this file, and `otw uninstall opencode` removes it.
import { spawn } from "node:child_process"

const COMMAND = ["otw-hook", "opencode"]
const TIMEOUT_MS = 10_000
const ERROR_TOAST_MS = 500
const CHANGING_TOOLS = ["bash", "write", "edit", "multiedit", "apply_patch"]
const REJECTION = "The user rejected permission to use this specific tool call"

// Resolves to otw's reply, or to no reply if anything at all goes wrong.
const run = (payload) =>
  new Promise((resolve) => {
    const [program, ...args] = COMMAND
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const chunks = []
    const settle = (output) => {
      clearTimeout(timer)
      resolve(output)
    }
    const timer = setTimeout(() => {
      child.kill()
      settle("")
    }, TIMEOUT_MS)
    child.on("error", () => settle(""))
    child.on("close", (status) => settle(status === 0 ? Buffer.concat(chunks).toString() : ""))
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then((output) => JSON.parse(output) ?? {})
    .catch(() => ({}))

export const Otw = async ({ client, directory }) => {
  const headless = process.argv[2] === "run"
  const sessions = new Map()
  let servers = []
  let providers = {}
  let queue = Promise.resolve() // OpenCode does not await `event`, so the order is kept here.

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, { failed: new Set() })
    return sessions.get(id)
  }

  function show(message) {
    if (headless) console.error(message)
    else client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})
  }

  async function ask(hook, sessionID, fields) {
    const state = session(sessionID)
    const { root: parentID, provider } = state
    const known = { hook, directory, sessionID, parentID, headless, provider }
    const failed = [...state.failed]
    state.failed.clear()
    queue = queue.then(() => run({ ...known, failed, ...fields }))
    const reply = await queue
    if (reply.notice) show(reply.notice)
    return reply
  }

  // A call cannot carry context itself, so that waits for the next text bound for the model.
  function withOwed(sessionID, text) {
    const state = session(sessionID)
    const joined = [text, state.owed].filter(Boolean).join("\n\n")
    state.owed = ""
    return joined
  }

  async function endTurn(sessionID) {
    const state = session(sessionID)
    if (!state.turn) return
    const { agent, model, ...ending } = state.turn
    state.turn = undefined
    const { send_back } = await ask("session.idle", sessionID, ending)
    if (!send_back) return
    const parts = [{ type: "text", text: send_back, synthetic: true }]
    await client.session.promptAsync({ path: { id: sessionID }, body: { agent, model, parts } })
  }

  async function noteFailure({ sessionID, tool, callID, state: { input, error } }) {
    const { turn, failed } = session(sessionID)
    // A tool's own error can read the same, but only the user's answer sets `rejected`.
    if (!turn?.rejected || !error?.startsWith(REJECTION)) {
      if (CHANGING_TOOLS.includes(tool)) failed.add(callID)
      return
    }
    turn.error = "Rejected"
    await ask("tool.error", sessionID, { tool, callID, args: input, error, servers })
  }

  async function observe({ type, properties: { sessionID, info, part, error, reply } = {} }) {
    const turn = sessions.get(sessionID)?.turn ?? {}
    if (type === "session.created" && info.parentID) {
      session(info.id).root = session(info.parentID).root ?? info.parentID
    }
    if (type === "session.deleted") sessions.delete(info.id)
    if (type === "session.error") turn.error = error?.name ?? "UnknownError"
    if (type === "permission.replied" && reply === "reject") turn.rejected = true
    if (type === "message.part.updated" && part.state?.status === "error") await noteFailure(part)
    if (type === "session.compacted") await ask(type, sessionID)
    if (type === "session.idle") await endTurn(sessionID)
  }

  return {
    config: async ({ mcp, provider }) => {
      providers = provider ?? {}
      servers = Object.keys(mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"))
    },
    "command.execute.before": async ({ sessionID, arguments: typed }) => {
      session(sessionID).command = { arguments: typed }
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const state = session(sessionID)
      const { command, turn } = state
      state.command = undefined
      const providerID = message.model?.providerID
      state.provider = { id: providerID, url: providers[providerID]?.options?.baseURL }
      const { answer, context } = await ask("chat.message", sessionID, {
        message: { id: message.id },
        parts: parts.filter((part) => part.type === "text" && !part.synthetic),
        command,
        queued: Boolean(turn),
      })
      if (answer) {
        // Only an error keeps a prompt from the model, and the UI has a toast of its own for that.
        if (headless) show(answer)
        else setTimeout(show, ERROR_TOAST_MS, answer)
        throw new Error(answer)
      }
      state.turn ??= { agent: message.agent, model: message.model }
      const text = parts.length ? withOwed(sessionID, context) : ""
      if (!text) return
      const id = `${parts.at(-1).id}otw` // Parts are sorted by id.
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async ({ sessionID, tool, callID }, { args }) => {
      const served = servers.some((server) => tool.startsWith(`${server}_`))
      if (!served && tool !== "read" && !CHANGING_TOOLS.includes(tool)) return
      const reply = await ask("tool.execute.before", sessionID, { tool, callID, args, servers })
      if (reply.context) session(sessionID).owed = withOwed(sessionID, reply.context)
      if (reply.send_back) throw new Error(withOwed(sessionID, reply.send_back))
    },
    "tool.execute.after": async ({ sessionID, tool, callID, args }, result) => {
      if (tool === "bash" && result?.metadata?.exit !== 0) session(sessionID).failed.add(callID)
      if (tool === "question") {
        const answers = result?.metadata?.answers
        await ask("tool.execute.after", sessionID, { tool, callID, args, answers })
      }
      if (typeof result?.output === "string") result.output = withOwed(sessionID, result.output)
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      const turn = session(sessionID).turn ?? {}
      turn.answer = text
      // An agent that speaks again has got over any other error.
      if (turn.error !== "MessageAbortedError") turn.error = undefined
    },
    event: ({ event }) => observe(event).catch(() => {}),
    dispose: () => queue,
  }
}
