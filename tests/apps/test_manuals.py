"""--help, the man page and the docs describe the same options."""

import re

import pytest

from programs import ROOT, run


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text.replace("\\-", "-")))


@pytest.mark.parametrize("program", ["haardetect", "haarcam"])
def test_every_option_is_documented(program):
    options = options_in(run(program, "--help").stdout)
    assert "--cascade" in options
    man_page = (ROOT / f"apps/{program}/{program}.1.in").read_text()
    assert options_in(man_page + (ROOT / "apps/common/options.roff").read_text()) == options
    assert options_in((ROOT / f"docs/{program}.md").read_text()) == options


@pytest.mark.parametrize("program", ["haardetect", "haarcam"])
def test_version_names_the_backends(program):
    assert re.fullmatch(rf"{program} [\d.]+\ncpu: .+\n(cuda: .+\n)+", run(program, "--version").stdout)
