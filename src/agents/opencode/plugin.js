
const tools = { bash: "command", edit: "edit", read: "read", webfetch: "fetch" };

export const Muntin = async () => {
  const subagents = new Set();
  const limits = new Map();
  let busy = false;
  let failed = false;

  function translate(type, facts) {
    if (type === "permission.asked") {
      const known = facts.metadata ?? {};
      const subject = known.command ?? known.filepath ?? known.url;
      return { event: "request", tool: tools[facts.permission], subject, details: known.diff };
    }
    if (facts.info?.parentID && type.startsWith("session.")) subagents.add(facts.info.id);
    const conversation = facts.sessionID ?? facts.info?.sessionID;
    if (!conversation || subagents.has(conversation)) return null;

    if (type === "session.error") failed = facts.error?.name !== "MessageAbortedError";
    if (type === "session.status" && busy === (facts.status.type === "idle")) {
      busy = !busy;
      if (busy) failed = false;
      return { event: busy ? "turn_started" : failed ? "turn_failed" : "turn_ended", conversation };
    }
    if (type === "session.updated" && facts.info.cost > 0) return { event: "facts", cost_usd: facts.info.cost };
    if (type === "message.updated" && facts.info.time?.completed && facts.info.tokens?.total) {
      const { modelID, tokens } = facts.info;
      const percent = 100 * tokens.total / limits.get(modelID);
      return { event: "facts", conversation, model: modelID, context_percent: percent };
    }
    return null;
  }

  return {
    "chat.params": async (input) => { limits.set(input.model?.id, input.model?.limit?.context); },
    event: async ({ event }) => {
      try {
        const payload = translate(event.type, event.properties);
        if (payload) report(payload);
      } catch {
        // An event of a new shape is no reason to disturb the agent.
      }
    },
  };
};
