"""Chromium, showing cards with Anki's own reviewer script and MathJax."""

import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.needs import missing

ANKI_WEB = Path(next(iter(find_spec("_aqt").submodule_search_locations))) / "data" / "web"
# The headless shell opens a page in a quarter of the time, since it makes no window around it.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_PAGE = b"""<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/_anki/css/reviewer.css">
<script>window.sent = []; window.bridgeCommand = window.pycmd = (command) => sent.push(command);</script>
<body><div id="_mark" hidden></div><div id="_flag" hidden></div><div id="qa"></div>
<script src="/_anki/js/reviewer.js"></script>"""
SHOW = """([html, back, classes]) => new Promise((done) => {
  document.body.className = classes;
  back ? _showAnswer(html, classes) : _showQuestion(html, "", classes);
  _queueAction(done);
})"""
# The three signs of failure: an error, an unknown command in red, and a delimiter left in the text.
FAILURES = r"""(root) => {
  const found = [...root.querySelectorAll("[data-mjx-error]")].map((e) => e.getAttribute("data-mjx-error"));
  root.querySelectorAll('mjx-assistive-mml mtext[mathcolor="red"]').forEach((e) => {
    if (e.textContent.startsWith("\\")) found.push("unknown " + e.textContent);
  });
  const text = root.cloneNode(true);
  text.querySelectorAll("mjx-container, script, style, code, pre").forEach((e) => e.remove());
  const left = text.textContent.match(/\\[(\[].{0,80}/s);
  return left ? [...found, "left over " + left[0]] : found;
}"""


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        missing("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


class Reviewer:
    def __init__(self, browser, media, **context):
        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                if self.path != "/":
                    return super().do_GET()
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                return self.wfile.write(_PAGE)

            def translate_path(self, path):
                name = unquote(urlsplit(path).path)
                return str(ANKI_WEB / name[len("/_anki/") :] if name.startswith("/_anki/") else Path(media, name[1:]))

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        self.page = browser.new_page(**{"viewport": {"width": 760, "height": 600}, **context})
        # A note may name a remote image, and a test must not fetch it.
        self.page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(f"http://127.0.0.1:{self.server.server_port}/")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.page.context.close()
        self.server.shutdown()
        self.server.server_close()

    def show_html(self, html, back=False, classes="card card1"):
        self.page.evaluate(SHOW, [html, back, classes])

    def show(self, card, back=False, night=False):
        classes = f"card card{card.ord + 1}" + " nightMode night_mode" * night
        self.show_html(card.answer() if back else card.question(), back, classes)

    def text(self, selector="#qa"):
        return self.page.inner_text(selector)

    def failures(self):
        return self.page.evaluate(f'({FAILURES})(document.getElementById("qa"))')

    def failures_of(self, cards):
        """The cards whose back, which repeats the front, shows a sign of failure."""
        failed = []
        for card in cards:
            self.show(card, back=True)
            failed += [(card, signs) for signs in [self.failures()] if signs]
        return failed
