// Written by muntin for one launch. It hands events to the command above, in order, and never holds the agent up.
import { spawn } from "node:child_process";

let queue = Promise.resolve();

function report(payload) {
  queue = queue.then(() => new Promise((done) => {
    const child = spawn(command[0], command.slice(1), { stdio: ["pipe", "ignore", "ignore"], timeout: 5000 });
    child.on("error", done).on("close", done);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })).catch(() => {});
}
