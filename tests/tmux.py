"""A real terminal, to type into and to read."""

import os
import shlex
import subprocess

from tests.support import PROGRAM, tool, wait_for


class Terminal:
    def __init__(self, socket, folder):
        self._tmux, self._folder = (
            [tool("tmux"), "-u", "-f", os.devnull, "-S", socket],
            folder,
        )

    def __call__(self, *args):
        # A fixed size in the environment would hide resizing.
        env = {
            key: value
            for key, value in os.environ.items()
            if key not in ("COLUMNS", "LINES")
        }
        # `play` keeps a secret among the user's settings.
        env["XDG_CONFIG_HOME"] = str(self._folder / ".config")
        return subprocess.run(
            [*self._tmux, *map(str, args)], capture_output=True, text=True, env=env
        ).stdout

    def run(self, *args, before="", program=PROGRAM):
        command = shlex.join([*program, *map(str, args)])
        script = (
            f"a=$(stty -g); {before} {command}; c=$?; "
            '[ $a = $(stty -g) ] && echo "restored, exit $c"; cat'
        )
        self("new", "-d", "-x", 80, "-y", 24, "-c", self._folder, "sh", "-c", script)

    def shows(self, *texts):
        return wait_for(
            lambda: all(text in self.screen for text in texts) and self.screen
        )

    @property
    def screen(self):
        return self("capture-pane", "-pJ")
