"""The man pages come from --help, and the docs name only options that exist."""

import re

import pytest

from programs import BUILD, ROOT, run

PAGES = {"haardetect": "haardetect", "haarcam": "haarcam", "haartrain": "training", "haarscore": "training"}


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text.replace("\\-", "-")))


def options_of(program):
    return options_in(run(program, "--help").stdout)


@pytest.mark.parametrize("program", PAGES)
def test_the_man_page_has_an_entry_for_each_option(program):
    entries = re.findall(r"^\.TP\n(.*)", (BUILD / f"{program}.1").read_text(), re.MULTILINE)
    assert "--threads" in options_of(program)
    assert options_in(" ".join(entries).replace("\\fB", " ")) == options_of(program)


@pytest.mark.parametrize("page", sorted(set(PAGES.values())))
def test_the_docs_name_only_real_options(page):
    real = set().union(*(options_of(program) for program in PAGES if PAGES[program] == page))
    text = re.sub(r".*bench/.*", "", (ROOT / f"docs/{page}.md").read_text())  # Benchmarks have their own.
    assert options_in(text) <= real


@pytest.mark.parametrize("program", PAGES)
def test_version_names_the_backends(program):
    assert re.fullmatch(rf"{program} [\d.]+\ncpu: .+\n(cuda: .+\n)+", run(program, "--version").stdout)
