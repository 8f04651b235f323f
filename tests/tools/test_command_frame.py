"""What all commands share: help, exit statuses, JSON, pipes and terminals."""

import io
import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from support.emulate import plain_environment, python, run

import aclnn_py
from aclnn_py.tools import cli as frame
from aclnn_py.tools import output

PROGRAM = (sys.executable, "-m", "aclnn_py")
HOSTILE = "[bold red]x[/] :smile: \x1b[2J\x07 \u202e 梯度"
SHOWN = r"[bold red]x[/] :smile: \x1b[2J\x07 \u202e "


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True

    @property
    def shown(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture
def terminal(monkeypatch):
    def attach(encoding="utf-8", name="stdout"):
        monkeypatch.setattr(sys, name, Terminal(io.BytesIO(), encoding=encoding))
        return getattr(sys, name)

    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return attach


def without_styles(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


@pytest.mark.parametrize("command", [None, *frame.COMMANDS])
def test_help_fits_80_columns_and_has_examples_that_parse(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = cli(*filter(None, [command, "--help"]))
    assert done.status == 0
    assert max(map(len, done.out.splitlines())) <= 80
    examples = re.findall(r"aclnn-py ([^&\n]+)", done.out.split("example:")[1].split("\n\n")[0])
    assert examples
    for example in examples:
        assert frame._parse(shlex.split(example)).command in frame.COMMANDS


@pytest.mark.parametrize("command", [[], ["ops"]])
def test_help_as_a_command(cli, command):
    assert cli("help", *command) == cli(*command, "--help")


def test_version(cli):
    assert cli("--version") == (0, f"aclnn-py {aclnn_py.__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "usage: aclnn-py"),
        ("selftset", "did you mean selftest?"),
        ("help me", "use one of doctor, selftest"),
        ("--json ops", "give a COMMAND first"),
        ("ops --nope", "unrecognized arguments"),
        ("ops --soc 310P", "unknown soc '310P'"),
        ("ops addbnm", "did you mean aclnnAddbmm"),
        ("bench --backend gpu", "unknown backend 'gpu'"),
        ("bench --device 7", "devices 0 to 1"),
        ("bench --op nothing", "matches no operator"),
        ("bench --repeat 0", "not a whole number from 1"),
        ("bench --links --op copy", "--op has no meaning with --links"),
        ("bench --dtype f64", "invalid choice: 'float64'"),
        ("memtest --size 4", "not a size"),
        ("memtest --device all,9", "devices 0 to 1"),
        ("explain", "required: STATUS"),
        ("explain PARAM_INVALD", "did you mean PARAM_INVALID"),
        ("explain absent.log", "neither a status, a code nor a file"),
        ("explain .", "a folder"),
        ("selftest --op addbnm", "did you mean aclnnAddbmm"),
        ("selftest --op add,", "empty item"),
        ("selftest --duration nan", "not a time"),
        ("selftest --repeat 2 --duration 3", "not allowed with"),
        ("selftest --plugin absent.py", "does not exist"),
        ("selftest --plugin absent", "a plugin did not load: ModuleNotFoundError"),
        ("selftest --junit .", "cannot write --junit"),
    ],
)
def test_wrong_usage(cli, arguments, message):
    done = cli(*arguments.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize("command", ["selftest", "ops", "bench"])
def test_backend_npu_fails_without_a_chip(no_chip, command):
    done = run(*PROGRAM, command, "--backend", "npu", "--json", check=False)
    report = json.loads(done.stdout)
    assert (done.returncode, report["version"], report["command"]) == (1, 1, command)
    assert report["ok"] is False
    assert done.stderr == f"aclnn-py {command}: {report['error']}\n"


def test_json_stays_alone_on_stdout_whatever_a_library_prints(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import atexit, os; print('one'); os.write(1, b'two'); atexit.register(print, 'three')"
    )
    environment = plain_environment(ACLNN_PY_PLUGINS=tmp_path / "noisy")
    done = run(*PROGRAM, "ops", "abs", "--backend", "emulator", "--json", env=environment)
    assert json.loads(done.stdout)["ok"]
    assert all(word in done.stderr for word in ("one", "two", "three"))


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_is_no_traceback(options):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "explain", "161002", *options]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def in_shell(line, **options):
    return run("sh", "-c", f"{shlex.join(PROGRAM)} {line}", check=False, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("output", [">&-", ">/dev/full"])
@pytest.mark.parametrize("command", ["--version", "explain 161002", "explain 161002 --json"])
def test_an_output_that_cannot_be_written_costs_one_line(command, output):
    done = in_shell(f"{command} {output}")
    assert done.returncode == 1
    assert re.fullmatch("aclnn-py: cannot write the output: .*\n", done.stderr)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("selftest --op abs --soc 950 --json 2>&- <&-", 0),
        ("explain 161002 2>&-", 0),
        ("explain PARAM_INVALD 2>&-", 2),
        ("explain PARAM_INVALD 2>/dev/full", 2),
    ],
)
def test_standard_error_has_no_say_in_the_status(line, status, tmp_path):
    assert in_shell(line, cwd=tmp_path).returncode == status


def test_a_command_loads_only_what_it_needs():
    code = """
        import sys
        from aclnn_py.tools.cli import main
        main(["explain", "161002"])
        assert not {"numpy", "rich", "aclnn_py.tools.doctor"} & set(sys.modules)
    """
    assert "PARAM_INVALID" in run(*python(code)).stdout


@pytest.mark.parametrize(
    "command", ["ops", "ops addbmm", "explain 161002", "bench --repeat 1", "selftest --op abs"]
)
def test_terminals_get_colour_within_80_columns(cli, terminal, command):
    screen = terminal("ascii")
    assert frame.main(command.split()) == 0
    assert "\x1b[" in screen.shown
    lines = without_styles(screen.shown).splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[0].startswith("161002" if "explain" in command else "EMULATOR: ")


def test_errors_on_a_terminal_break_between_words(terminal):
    screen, path = terminal(name="stderr"), "/long-path" * 9
    output.complain(f"{'word ' * 17}{path}\n  {'item ' * 16}")
    first, second = "word " * 15 + "word", "  " + "item " * 14 + "item"
    assert screen.shown.splitlines() == [first, "  word", f"  {path}", second, "    item"]


def test_no_color(terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    screen = terminal()
    output.say("text", output.GOOD)
    assert screen.shown == "text\n"


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "梯度"), ("ascii", r"\u68af\u5ea6")])
def test_text_stays_text_on_a_terminal(terminal, encoding, ending):
    screen = terminal(encoding)
    output.say(HOSTILE)
    output.say_unbroken(HOSTILE)
    output.print_table([], [[HOSTILE]])
    assert screen.shown.splitlines() == [SHOWN + ending] * 3


def test_pipes_get_one_plain_line_a_row(capsys):
    rows = [[output.Styled("a", output.BAD), "1", "word " * 30], ["bcd", "200", "two\nlines"]]
    output.print_table(["Name", "N", "Text"], rows, right=[1])
    expected = ["Name    N  Text", "a       1  " + "word " * 29 + "word", "bcd   200  two lines"]
    assert capsys.readouterr().out.splitlines() == expected


def test_progress_on_a_terminal(terminal):
    screen = terminal("ascii", "stderr")
    with output.progress(4) as update:
        update("[bold]step", 2)
    assert re.search(r"50% .*\[bold\]step", without_styles(screen.shown))


def test_progress_in_a_log(capsys, monkeypatch):
    with output.progress(4) as update:
        update("too early", 1)
        monkeypatch.setattr(output, "_PLAIN_PROGRESS_SECONDS", 0)
        update("step", 2)
    assert capsys.readouterr() == ("", "[ 50%] step\n")
