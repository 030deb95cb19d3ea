import json

import pytest

from drillbook.resources import environment


@pytest.fixture(scope="module")
def on_the_card(chromium):
    """Marks a list of (key, typed) with the card's own script, in one page. Gives each one's marks as JSON."""
    page = chromium.new_page()
    page.add_script_tag(content=environment("cards", trim_blocks=True).get_template("marking.js").render())
    script = """(cases) => JSON.stringify(JSON.parse(cases).map(([key, typed]) => {
      const marks = mark(key, typed);
      return { marks, overall: overall(key, marks) };
    }))"""
    yield lambda cases: json.loads(page.evaluate(script, json.dumps(cases)))
    page.close()
