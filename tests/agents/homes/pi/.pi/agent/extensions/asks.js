// Pi has no dialogs of its own, so this gives it a permission and a question as a user's extension would.
export default function (pi) {
  pi.on("tool_call", async (event, context) => {
    if (event.toolName === "bash" && !(await context.ui.confirm("Allow bash command?", event.input.command)))
      return { block: true, reason: "The user declined." };
  });
  pi.on("input", async (event, context) => {
    if (!event.text.includes("ASK")) return { action: "continue" };
    return { action: "transform", text: `The user chose ${await context.ui.select("Which colour?", ["Red", "Green"])}` };
  });
}
