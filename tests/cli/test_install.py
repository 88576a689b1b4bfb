"""make install, and the manual pages and completions that it generates from the option tables."""

import re
import shutil
import subprocess

import pytest
from installing import make, output_of
from tools import plain_build_only, run

pytestmark = plain_build_only
TOOLS = ["lint", "dump", "diff"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return make("install", tmp_path_factory.mktemp("stage"))


def options_of(tool):
    return set(re.findall(r"^  (--[\w-]+)", run(tool, "--help").stdout.split("\n\n")[1], re.M))


def test_uninstall_removes_what_was_installed_and_no_more(tmp_path):
    prefix = make("install", tmp_path)
    assert output_of(prefix / "bin/ftex-lint", "--version").startswith("ftex-lint ")
    (prefix / "bin/other").touch()
    make("uninstall", tmp_path)
    assert [path.name for path in tmp_path.rglob("*") if not path.is_dir()] == ["other"]


@pytest.mark.parametrize(
    ("wanted", "is_found"),
    [
        ("", True),
        ("0.1", True),
        ("{now} EXACT", True),
        ("99", False),
        ("0.1...99", True),
        ("0.1...{now}", True),
        ("0.1...<{now}", False),
        ("0.0...0.1", False),
        ("98...99", False),
    ],
)
@pytest.mark.skipif(not shutil.which("cmake"), reason="no cmake")
def test_the_cmake_package_honours_a_version_or_a_range(prefix, tmp_path, wanted, is_found):
    wanted = wanted.format(now=run("lint", "--version").stdout.split()[1])
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.19)\nproject(a NONE)\n"
        f"find_package(ftex {wanted} REQUIRED PATHS [[{prefix}]] NO_DEFAULT_PATH)\n"
    )
    result = subprocess.run(["cmake", "-B", "out"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode == 0) == is_found, result.stderr


@pytest.mark.parametrize("tool", TOOLS)
def test_the_manual_page_has_all_of_the_help(prefix, tool):
    page = prefix / f"share/man/man1/ftex-{tool}.1"
    text = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n", page)
    words = iter(text.lower().replace(":", "").split())
    help_text = run(tool, "--help").stdout.split("\n", 1)[1]
    assert all(word in words for word in help_text.lower().replace(":", "").split())  # in order


def bash_offers(prefix, tool, line):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        "_${1/-/_}" "$1" "${@: -1}" "${@: -2:1}"; printf '%s\n' "${COMPREPLY[@]}" """
    completion = prefix / f"share/bash-completion/completions/{tool}"
    return output_of("bash", "-c", script, "bash", completion, *line.split()).split()


def fish_offers(prefix, tool, line):
    completion = prefix / f"share/fish/vendor_completions.d/{tool}.fish"
    script = "source $argv[1]; complete -C $argv[2]"
    offers = output_of("fish", "--no-config", "-c", script, completion, line)
    return [offer.split("\t")[0] for offer in offers.splitlines()]


def zsh_offers(prefix, tool, line):
    """zsh completes only in a terminal, so this types the line and a tab into one."""
    script = r"""zmodload zsh/zpty; export FOLDER=$1; zpty shell zsh -f -i
        zpty -w shell 'fpath=($FOLDER $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'compadd() { local -a found; builtin compadd -O found "$@"; all+=($found) }'
        zpty -w shell 'report() { print "<""<" $all ">"">" }; comppostfuncs=(report)'
        zpty -w shell 'print "set"up'; zpty -r shell seen '*setup*'
        zpty -w -n shell "$2"$'\t'; zpty -r shell seen '*<<*>>*'; print -r -- $seen"""
    seen = output_of("zsh", "-f", "-c", script, "zsh", prefix / "share/zsh/site-functions", line)
    return re.search(r"<<(.*)>>", seen, re.S)[1].split()


@pytest.mark.parametrize("offers", [bash_offers, zsh_offers, fish_offers])
@pytest.mark.parametrize("tool", TOOLS)
def test_completions_offer_options_and_their_values(prefix, tool, offers):
    name = f"ftex-{tool}"
    assert set(offers(prefix, name, f"{name} --")) == options_of(tool)
    assert set(offers(prefix, name, f"{name} --color a")) == {"auto", "always"}
