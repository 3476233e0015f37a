"""The running app, and a browser tab that is used as a person would use it."""

import base64
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt())], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
_AT_REST = "() => !document.querySelector('body[aria-busy], [data-progress]')"


class App(NamedTuple):
    process: subprocess.Popen
    address: str
    temporary: Path  # the system's folder for such files, as far as the app knows


@contextmanager
def running(temporary, *options, **environment):
    process = subprocess.Popen(
        [sys.executable, "-m", "dissensus", "app", *(options or ["--no-browser"])],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=temporary,
        env=os.environ | {"TMPDIR": str(temporary)} | environment,
    )
    try:
        yield App(process, process.stdout.readline().strip(), temporary)
    finally:
        process.terminate()
        process.wait()


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class User:
    def __init__(self, tab):
        self.tab = tab

    @contextmanager
    def acting(self, *, wait=True):
        """Until the screen has been replaced, and any work is over."""
        self.tab.evaluate("document.body.dataset.old = ''")
        yield
        self.tab.wait_for_function("() => !document.body.hasAttribute('data-old')")
        if wait:
            self.wait()

    def wait(self):
        self.tab.wait_for_function(_AT_REST)

    def choose(self, files, label="Choose files"):
        with self.acting():
            self.tab.get_by_label(label).set_input_files(files)

    def drop(self, name, content):
        content = content if isinstance(content, bytes) else content.encode()
        with self.acting():
            self.tab.evaluate(_DROP, [name, base64.b64encode(content).decode()])

    def press(self, name, role="button", **waiting):
        with self.acting(**waiting):
            self.tab.get_by_role(role, name=name).first.click()

    def answer(self, number=0):
        """By its place, since its words are the readers'."""
        with self.acting():
            self.tab.locator(".question .answer").nth(number).click()

    def set(self, label, value, **waiting):
        field = self.tab.locator("#settings").get_by_label(label)
        if field.is_hidden():
            self.tab.get_by_text("More settings").click()
        with self.acting(**waiting):
            if value is True:
                field.check()
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)
                field.press("Tab")

    def download(self, name):
        with self.tab.expect_download() as started:
            self.tab.locator(f"[id='{name}']").click()
        assert started.value.suggested_filename == name
        return Path(started.value.path()).read_bytes()

    @property
    def report(self):
        return self.tab.frame_locator("iframe").locator("body")

    @property
    def code(self):
        """The command and the Python call that repeat the result."""
        return self.tab.locator("#repeat code").all_text_contents()
