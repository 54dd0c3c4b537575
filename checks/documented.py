"""The code that the docs show, so that the checks run it and no copy of it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def code(page, heading, language="python"):
    """The code blocks under a heading of a page in docs/, other than the `>>>` examples."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    section = re.split(r"\n##+ ", text.partition(f"## {heading}\n")[2])[0]
    blocks = re.findall(rf"^```{language}\n(?!>>>)(.*?)^```", section, re.DOTALL | re.MULTILINE)
    assert blocks, f"docs/{page} has no {language} block under {heading!r}"
    return "\n".join(blocks)


def run(page, heading, **given):
    """Run a recipe as a script in which the given names exist, and return all its names."""
    names = {"__name__": "__main__", **given}
    exec(compile(code(page, heading), f"docs/{page}: {heading}", "exec"), names)
    return names
