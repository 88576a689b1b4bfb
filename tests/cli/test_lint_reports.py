"""ftex-lint's report formats, and the recipes that use them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile
import time
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from PIL import Image
from projects import SHORT_CHAIN, SMALL, TRUNCATED, copy_case, put
from tools import CASES, ROOT, command, findings, needs_posix, report, run

RECIPES = ROOT / "docs/recipes"
FORMATS = ["text", "json", "sarif", "junit", "github", "gitlab", "markdown"]
HOSTILE = [
    "a\"'<b>&amp;%0A,.ftex",
    "::error::x.ftex",
    "a\n::stop-commands::b\r.ftex",
    "##[error]x.ftex",
    "\x1b[2J\u202e.ftex",
    "``[x](y) @me {0} | && $(touch z).ftex",
    os.fsdecode(b"\xff\xc3.ftex"),
]


def reports(folder, *args, cwd=None):
    """Returns every format, from one run."""
    outputs = [f"--output={name}={folder / name}" for name in FORMATS]
    run("lint", *outputs, *args, cwd=cwd)
    return {name: (folder / name).read_text(encoding="utf-8") for name in FORMATS}


def closed(schema):
    """The schema, allowing no key that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | ({"additionalProperties": False} if schema.get("type") == "object" else {})


def validate(made):
    ours = json.loads((ROOT / "docs/ftex-lint.schema.json").read_text(encoding="utf-8"))
    jsonschema.validate(json.loads(made["json"]), closed(ours))
    sarif = json.loads((ROOT / "tests/data/sarif/sarif-2.1.0-rtm.5.json").read_bytes())
    jsonschema.Draft4Validator(sarif).validate(json.loads(made["sarif"]))


def test_every_format_has_every_finding(tmp_path):
    made = reports(tmp_path, "--previews", tmp_path, ".", "../containers", "../field", cwd=CASES)
    validate(made)
    files = json.loads(made["json"])["files"]
    wanted = [(f["path"].removeprefix("./"), x["rule"]) for f in files for x in f["findings"]]
    assert len(wanted) > 30

    (sarif,) = json.loads(made["sarif"])["runs"]
    places = [r["locations"][0]["physicalLocation"]["artifactLocation"] for r in sarif["results"]]
    assert [
        (p["uri"], r["ruleId"]) for p, r in zip(places, sarif["results"], strict=True)
    ] == wanted
    assert {rule["id"] for rule in sarif["tool"]["driver"]["rules"]} == {r for _, r in wanted}
    gitlab = json.loads(made["gitlab"])
    assert [(issue["location"]["path"], issue["check_name"]) for issue in gitlab] == wanted
    assert len({issue["fingerprint"] for issue in gitlab}) == len(wanted)
    assert re.findall(r"^::\w+ file=(.*?),line=\d+,title=(.*?)::", made["github"], re.M) == wanted
    assert sorted(re.findall(r"^- `(.*?)` \*\*(.*?)\*\*", made["markdown"], re.M)) == sorted(wanted)
    unlisted = sum(map(int, re.findall(r"^  and (\d+) more", made["text"], re.M)))
    assert len(re.findall(r"^\S+: \w+\[[\w-]+\]: ", made["text"], re.M)) + unlisted == len(wanted)
    suite = ElementTree.fromstring(made["junit"])[0]
    failed = sum(any(x["severity"] == "error" for x in f["findings"]) for f in files)
    count = len({file["path"] for file in files})  # a model is one case
    assert (len(suite), len(suite.findall("*/failure"))) == (count, failed)
    assert (suite.get("tests"), suite.get("failures")) == (str(count), str(failed))


def test_junit_fails_what_the_gate_fails(tmp_path):
    def outcomes(*args):
        suite = ElementTree.fromstring(run("lint", "--format", "junit", *args).stdout)[0]
        return [[child.tag for child in case] for case in suite]

    assert outcomes(SHORT_CHAIN) == [["system-out"]]
    assert outcomes("--fail-on", "warning", SHORT_CHAIN) == [["failure"]]
    assert outcomes(tmp_path) == [["error"]]
    assert outcomes("--allow-empty", tmp_path) == [[]]


def test_fingerprints_survive_a_new_export(tmp_path):
    def fingerprint(texture):
        put(tmp_path / "a.ftex", texture)
        (issue,) = json.loads(run("lint", "--format", "gitlab", "a.ftex", cwd=tmp_path).stdout)
        return issue["fingerprint"]

    assert fingerprint(TRUNCATED) == fingerprint(CASES / "truncated/empty.ftex")


def test_markdown_fits_a_job_summary_and_keeps_the_errors(tmp_path):
    for n in range(1000):
        put(tmp_path / f"{n:0100}.ftex", SHORT_CHAIN)
    put(tmp_path / "z.ftex", TRUNCATED)
    page = run("lint", "--format", "markdown", ".", cwd=tmp_path).stdout
    assert len(page) < 2**20
    assert page.index("`z.ftex`") < page.index("### Warnings") < page.index("more did not fit")


@needs_posix
def test_names_stay_text_in_every_format(tmp_path):
    for name in HOSTILE:
        put(tmp_path / "in" / name, TRUNCATED)
    made = reports(tmp_path, *HOSTILE, cwd=tmp_path / "in")
    validate(made)
    for text in made.values():
        assert not re.search("[\0-\t\v-\x1f\u202e]|##\\[", text)
    assert not re.search(r"^\s*::", made["text"], re.M)
    commands = re.findall(r"^\s*::.*", made["github"], re.M)
    assert len(commands) == len(HOSTILE)
    assert all(re.match(r"::error file=[^,:]*,line=1,title=truncated::", c) for c in commands)
    assert not re.search(r"[<\[@|]", re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", made["markdown"]))
    assert ElementTree.fromstring(made["junit"])[0][0].get("name") == HOSTILE[0]
    uris = re.findall(r'"uri":"(.*?)"', made["sarif"])
    assert [os.fsdecode(unquote_to_bytes(uri)) for uri in uris] == HOSTILE


@needs_posix
def test_a_printed_fix_can_be_pasted(tmp_path):
    stubs = "basisu() { :; }; forge_texture_tool() { printf '%s' \"$2\"; }\n"
    for name in HOSTILE:
        put(tmp_path / name, CASES / "project-stale/bricks/tex1.ftex")
        put(tmp_path / ".ftex-lint.json", {"sources": [{"source_dir": "art", "output_dir": "."}]})
        master = tmp_path / "art" / name.replace(".ftex", ".png")
        put(master, CASES / "project-stale/bricks/tex1.png")
        shown = run("lint", "--quiet", name, cwd=tmp_path).stdout.split("\n  run:", 1)[1]
        script = run("lint", "--format", "sh", name, cwd=tmp_path).stdout
        for text in [shown, script]:
            shell = subprocess.run(["sh", "-c", stubs + text], capture_output=True, cwd=tmp_path)
            assert (os.fsdecode(shell.stdout), shell.stderr) == (name, b"")


@needs_posix
def test_the_script_runs_each_command_once_and_stops_at_a_failure(tmp_path):
    copy_case("project-never-transcoded", tmp_path)
    put(tmp_path / "z\ntouch z.ftex", TRUNCATED)
    script = run("lint", "--format", "sh", ".", cwd=tmp_path).stdout

    def steps(basisu_status):
        stubs = f"basisu() {{ return {basisu_status}; }}; forge_texture_tool() {{ echo $2; }}\n"
        shell = subprocess.run(["sh", "-c", stubs + script], capture_output=True, cwd=tmp_path)
        return shell.returncode, shell.stdout.decode().split()

    assert steps(0) == (0, [f"./tex{n}.ftex" for n in range(3)])
    assert steps(7) == (7, [])
    assert "truncated\n#   give it a role" in script
    assert not (tmp_path / "z.ftex").exists()


def test_many_files_with_one_fault_are_one_group(tmp_path):
    for n in range(12):
        put(tmp_path / f"wall{n}.ftex", CASES / "y-lost/rivets.ftex")
    put(tmp_path / "wall5a.ftex", TRUNCATED)
    text = run("lint", ".", cwd=tmp_path).stdout
    group, single, summary = text.split("\n\n")
    assert (group.count("error[normal-y-constant]"), group.count("cause:")) == (12, 1)
    assert single.startswith("./wall5a.ftex: error[truncated]")
    assert re.search(r"By rule: +12  normal-y-constant\n +1  truncated\n", summary)
    assert report("lint", tmp_path)[1]["summary"]["rules"] == {
        "normal-y-constant": 12,
        "truncated": 1,
    }


def test_previews_are_named_in_the_report_and_stay_in_their_folder(tmp_path):
    for folder in ["a", "b"]:
        put(tmp_path / folder / "wall.ftex", CASES / "y-lost/rivets.ftex")
    put(tmp_path / "a/cut.ftex", TRUNCATED)
    found = findings("--previews", "out", ".", "../b", cwd=tmp_path / "a")
    pictures = [tmp_path / "a" / f["preview"] for f in found if f["rule"] != "truncated"]
    assert sorted(pictures) == sorted(tmp_path.rglob("*.png"))
    assert [picture.parent.name for picture in pictures] == ["out", "out"]
    assert Image.open(pictures[0]).width >= 128
    result = run("lint", "--previews", "cut.ftex", "wall.ftex", cwd=tmp_path / "a")
    assert (result.returncode, "cannot write" in result.stderr) == (2, True)


@needs_posix
def test_a_long_run_shows_progress_on_a_terminal_only(tmp_path):
    for n in range(400):
        put(tmp_path / f"{n:0100}.ftex", TRUNCATED)
    ours, theirs = os.openpty()
    arguments = [*command("lint"), "--format=json", tmp_path]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=theirs) as process:
        process.stdout.read(1)
        time.sleep(0.4)  # the run is long because its output is not being read
        assert b"\r" not in process.stdout.read()
    os.close(theirs)
    assert re.fullmatch(rb"(\r\[#*-*\] \d+/400(\r\x1b\[K)?)+(?<=K)", os.read(ours, 65536))
    os.close(ours)
    assert run("lint", tmp_path).stderr == ""


def test_color_and_quiet(tmp_path):
    assert "\x1b" not in run("lint", TRUNCATED).stdout
    result = run("lint", "--color=always", f"--output=text={tmp_path / 'log'}", TRUNCATED)
    assert "\x1b[31merror" in result.stdout
    assert "\x1b" not in (tmp_path / "log").read_text(encoding="utf-8")
    assert run("lint", "--quiet", SMALL).stdout == ""


def test_an_output_that_cannot_be_written_is_trouble(tmp_path):
    blocked = put(tmp_path / "file", "") / "report"
    result = run("lint", f"--output=json={tmp_path / 'a'}", f"--output=sarif={blocked}", SMALL)
    assert result.returncode == 2
    assert "cannot write" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@needs_posix
def test_an_unreadable_file_is_in_every_format(tmp_path):
    os.mkfifo(tmp_path / "pipe.ftex")
    made = reports(tmp_path, "pipe.ftex", SMALL, cwd=tmp_path)
    validate(made)
    assert all("unreadable" in text for text in made.values())
    assert report("lint", tmp_path / "pipe.ftex", SMALL)[0] == 2


@pytest.fixture
def game(tmp_path):
    """A project with one fault, and an environment with ftex-lint installed and as an archive."""
    program = f'#!/bin/sh\nexec {shlex.join(command("lint"))} "$@"\n'
    put(tmp_path / "tools/bin/ftex-lint", program).chmod(0o755)
    with tarfile.open(tmp_path / "tools.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "tools", "ftex-tools")
    folder = copy_case("project-missing-ftex", tmp_path / "game/assets").parent

    def shell(script, installed=True, **variables):
        variables |= {"FTEX_TOOLS_URL": (tmp_path / "tools.tar.gz").as_uri(), "TMPDIR": tmp_path}
        if installed:
            variables["PATH"] = f"{tmp_path / 'tools/bin'}:{os.environ['PATH']}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT", "CI_"))}
        options = {"cwd": folder, "env": inherited | variables, "capture_output": True}
        return subprocess.run(["bash", "-ec", script], text=True, timeout=120, **options)

    return folder, shell


@needs_posix
def test_the_github_recipe(game, tmp_path):
    folder, shell = game
    steps = yaml.safe_load((RECIPES / "github.yml").read_bytes())["jobs"]["lint"]["steps"]
    install, check = (step["run"] for step in steps if "run" in step)
    summary = put(tmp_path / "summary", "")
    runner = {"RUNNER_TEMP": tmp_path, "GITHUB_PATH": tmp_path / "path", "SHARD": "1/1"}
    script = f'{install}\nPATH=$(cat "$GITHUB_PATH"):$PATH\n{check}'
    result = shell(script, installed=False, GITHUB_STEP_SUMMARY=summary, **runner)
    assert result.returncode == 1, result.stderr
    assert result.stdout.startswith("::error file=assets/tex1.meta.json,")
    assert "missing-texture" in summary.read_text()
    assert (folder / steps[-1]["with"]["path"] / "lint.sarif").exists()


@needs_posix
def test_the_gitlab_recipe(game):
    folder, shell = game
    job = yaml.safe_load((RECIPES / "gitlab.yml").read_bytes())["textures"]
    assert shell("\n".join(job["script"]), installed=False).returncode == 1
    for path in job["artifacts"]["reports"].values():
        assert "missing-texture" in (folder / path).read_text()


@needs_posix
def test_the_cmake_recipe(game):
    folder, shell = game
    put(folder / "cmake/FtexLint.cmake", RECIPES / "FtexLint.cmake")
    page = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    lines = re.search(r"```cmake\n(.*?)```", page, re.DOTALL)[1]
    put(
        folder / "CMakeLists.txt", f"cmake_minimum_required(VERSION 3.18)\nproject(g NONE)\n{lines}"
    )
    assert shell("cmake -B out; cd out; ctest").returncode != 0
    assert "missing-texture" in (folder / "out/textures.xml").read_text()
    copy_case("clean-project", folder / "assets")
    assert shell("cd out; ctest").returncode == 0


@needs_posix
def test_the_pre_commit_hook(game, tmp_path):
    folder, shell = game
    put(tmp_path / "hooks/.pre-commit-hooks.yaml", ROOT / ".pre-commit-hooks.yaml")
    (tmp_path / "hooks/scripts").mkdir()
    shutil.copy(ROOT / "scripts/pre-commit-hook", tmp_path / "hooks/scripts")
    shutil.copy(folder / "assets/tex0.png", folder / "logo.png")
    commit = "git -c user.name=test -c user.email=test@example.com commit -qm hook"
    made = shell(f"git init -q; cd ../hooks; git init -q; git add .; {commit}; git rev-parse HEAD")
    hook = {"repo": "../hooks", "rev": made.stdout.strip(), "hooks": [{"id": "ftex-lint"}]}
    put(folder / ".pre-commit-config.yaml", {"repos": [hook]})

    def stage(path):
        script = f"git add .pre-commit-config.yaml {path}; pre-commit run"
        return shell(script, PRE_COMMIT_HOME=tmp_path / "cache")

    assert "Passed" in stage("logo.png").stdout
    result = stage("assets")
    assert (result.returncode, "error[missing-texture]" in result.stdout) == (1, True)
