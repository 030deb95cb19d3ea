import json
import subprocess
import sys

from tests.support.commands import run

INTERRUPT_THE_FIRST_IMPORT = """
import runpy, sys

class Interrupt:
    def find_spec(self, name, path=None, target=None):
        if name.startswith("drillbook.apps.cli"):
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupt())
runpy.run_module("drillbook", run_name="__main__")
"""


def test_ctrl_c_while_the_command_loads():
    result = subprocess.run([sys.executable, "-c", INTERRUPT_THE_FIRST_IMPORT], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def test_json_holds_no_raw_control_character(vault):
    vault.write("Note.md", "Why\x9b31m? :: So\x85on")
    printed = run("cards", vault.root, "--json", "--drills", "none").stdout
    assert "\x9b" not in printed and "\x85" not in printed and json.loads(printed)[0]["front"] == "Why\x9b31m?"
