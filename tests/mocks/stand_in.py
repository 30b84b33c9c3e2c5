"""What the stand-ins for wezterm and osascript share. tests/support/stand_in.hpp sets them up.

Their panes are those of a private tmux server, so programs really run, on real terminals. The state folder,
~/stand-in-KIND, holds that server's socket, a log of calls, a log of broken rules, and a file for each fault
that a test has switched on.
"""

import json
import os
import signal
import subprocess
import sys


class Unreachable(Exception):
    """The server behind the stand-in is not running."""


class StandIn:
    def __init__(self, kind):
        self.folder = os.path.join(os.environ["HOME"], "stand-in-" + kind)
        self.socket = os.path.join(self.folder, "socket")

    def log(self, name, line):
        with open(os.path.join(self.folder, name), "a", errors="backslashreplace") as file:
            print(line, file=file)

    def refuse(self, why):
        """Ends a call that the real program would reject, or would answer by doing harm."""
        self.log("violations", why)
        print("error:", why, file=sys.stderr)
        sys.exit(2)

    def fault(self, name, once=False):
        path = os.path.join(self.folder, name)
        present = os.path.exists(path)
        if present and once:
            os.remove(path)
        return present

    def tmux(self, *words, stdin=b""):
        command = ["tmux", "-u", "-N", "-S", self.socket, *map(str, words)]
        result = subprocess.run(command, input=stdin, capture_output=True)
        if result.stderr.startswith((b"no server", b"error connecting", b"server exited")):
            raise Unreachable
        result.check_returncode()
        return result.stdout.decode(errors="replace")

    def panes(self, *names):
        """Each pane's number, and its fields of these names."""
        names = ("pane_id", *names)
        rows = self.tmux("list-panes", "-a", "-F", "\t".join("#{%s}" % name for name in names)).split("\n")[:-1]
        panes = [dict(zip(names, row.split("\t"))) for row in rows]
        return {int(pane["pane_id"][1:]): pane for pane in panes}

    def screen(self, pane, *options):
        return self.tmux("capture-pane", "-p", "-t", pane["pane_id"], *options).split("\n")[:-1]

    def start(self, how, command, folder, environment):
        """Runs the tmux command `how` for a pane that runs `command`, and returns the pane's number."""
        order = os.path.join(self.folder, "order-%d" % os.getpid())
        with open(order, "w") as file:
            json.dump([command, folder, environment], file)
        return int(self.tmux(*how, "-P", "-F", "#{pane_id}", "--", sys.argv[0], "--as-pane-of", order)[1:])


def become_pane(variables_for):
    """If this run is the start of a pane, swaps tmux's variables for the imitated program's and runs its command."""
    if sys.argv[1:2] == ["--as-pane"]:
        command, folder, environment = sys.argv[2:], ".", None
    elif sys.argv[1:2] == ["--as-pane-of"]:
        with open(sys.argv[2]) as file:
            command, folder, environment = json.load(file)
    else:
        return
    if environment is None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TMUX")}
        environment["TMUX_TMPDIR"] = os.environ["TMUX_TMPDIR"]
    environment.update(variables_for(int(os.environ["TMUX_PANE"][1:])), TERM="xterm-256color")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.chdir(folder)
    os.execvpe(command[0], command, environment)
