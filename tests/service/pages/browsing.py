"""Two users of the pages: one with Chromium, and one with only HTTP, who is much faster."""

import os
from pathlib import Path

import pypdfium2
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from screenaudit.service.pages import csrf
from screenaudit.service.signing_in import COOKIE
from tests.service.sites import PASSWORD

SCREENSHOTS = os.environ.get("SCREENAUDIT_SCREENSHOTS")  # A folder, to look at every page.
PATIENCE = 240_000  # Milliseconds.
# Those of ordinary length that lie on two lines. Every date is first made the year's widest, so
# the answer is the same on any day.
BROKEN_WORDS = r"""() => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const range = new Range(), broken = [];
    for (let text; text = texts.nextNode();) {
        if (text.parentElement.closest(".list caption")) continue;  // Only spoken.
        text.data = text.data.replace(/[A-Z][a-z]+ \d\d?(?=, \d{4})/g, "September 30");
        for (const word of text.data.matchAll(/(?<!\S)[\p{L}\d:]{2,12}[,.]?(?!\S)/gu)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const tops = [...range.getClientRects()].filter(box => box.width).map(box => box.top);
            if (Math.max(...tops) - Math.min(...tops) > 3) broken.push(word[0]);
        }
    }
    return broken;
}"""


class Visit:
    def __init__(self, context, url):
        context.set_default_timeout(PATIENCE)
        self.page, self.faults = context.new_page(), []
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._hear)
        self.page.on(
            "request", lambda r: r.url.startswith((url, "data:")) or self.faults.append(r.url)
        )

    def _hear(self, message):
        refused_form = "status of 422" in message.text
        if message.type == "error" and not refused_form:
            self.faults.append(message.text)

    def sign_in(self, email):
        self.page.goto("/")
        self.see("Sign in", "sign-in")
        self.page.get_by_label("Email address").press_sequentially(email)
        self.page.keyboard.press("Tab")
        self.page.keyboard.type(PASSWORD)
        self.page.keyboard.press("Enter")
        self.page.wait_for_url("/")
        return self

    def press(self, name, role="button"):
        """With the keyboard."""
        self.page.get_by_role(role, name=name, exact=True).first.press("Enter")

    def follow(self, name):
        self.press(name, "link")

    def tick(self, label):
        self.page.get_by_label(label).first.press("Space")

    def see(self, text, screenshot=None):
        self.page.locator("main").get_by_text(text).first.wait_for()
        self.page.wait_for_load_state()
        if screenshot:
            assert_usable(BeautifulSoup(self.page.content(), "html.parser"))
            assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert not (broken := self.page.evaluate(BROKEN_WORDS)), (screenshot, broken)
            if SCREENSHOTS:
                self.page.screenshot(path=Path(SCREENSHOTS, f"{screenshot}.png"), full_page=True)

    def download(self, name):
        with self.page.expect_download() as started:
            self.follow(name)
        return Path(started.value.path())


def pdf_text(path):
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return " ".join(" ".join(pages).split())


class Client(TestClient):
    def __init__(self, site, email=None, *, base_url="http://127.0.0.1"):
        super().__init__(site.app, base_url=base_url, follow_redirects=False)
        if email:
            self.cookies.set(COOKIE, secret := site.sign_in(email))
            self.csrf = csrf.token(secret)

    def open(self, path):
        return self.read(self.get(path))

    def read(self, response, status=200):
        while response.is_redirect:
            response = self.get(response.headers["location"])
        assert response.status_code == status, response.text
        page = BeautifulSoup(response.text, "html.parser")
        page.url = str(response.url)
        assert_usable(page)
        return page

    def submit(self, page, button, changes=(), *, file=None, field="file", status=200):
        """Send what a browser would for that button. A change to a select names an option."""
        pressed = next(each for each in page("button") if text(each) == button)
        form = pressed.find_parent("form")
        values = {pressed["name"]: [pressed["value"]]} if pressed.get("name") else {}
        for control in form.select("input[name], select, textarea"):
            if (value := _value(control)) is not None:
                values.setdefault(control["name"], []).append(value)
        for name, value in dict(changes).items():
            control = form.find(attrs={"name": name})
            assert control, f"The form has no {name}."
            if control.name == "select":
                value = next(each["value"] for each in control("option") if text(each) == value)
            values[name] = value
        url = self.base_url.join(page.url).join(form["action"])
        files = {field: file} if file else None
        return self.read(self.post(url, data=values, files=files), status)


def text(element):
    return " ".join(element.get_text().split())


def chosen(page, name):
    select = page.find("select", attrs={"name": name})
    return text(select.find("option", selected=True) or select.option)


def _value(control):
    if control.name == "select":
        return (control.find("option", selected=True) or control.option)["value"]
    if control.name == "textarea":
        return control.get_text()
    unticked = control["type"] in ("checkbox", "radio") and not control.has_attr("checked")
    return None if unticked or control["type"] == "file" else control.get("value", "")


def assert_usable(page):
    """What a keyboard, a screen reader and the content security policy each need of a page."""
    assert len(page("h1")) == 1
    ids = [each["id"] for each in page.select("[id]")]
    assert len(ids) == len(set(ids))
    labelled = {label.get("for") for label in page("label")} - {None}
    for control in page.select("input:not([type=hidden]), select, textarea"):
        named = control.get("aria-label") or control.get("id") in labelled
        assert named or control.find_parent("label"), control
    for link in page.select("a[href^='#']"):
        assert link["href"][1:] in ids, link
    for form in page.select("form[method=post]"):
        assert form.find("input", attrs={"name": csrf.FIELD})["value"]
    assert not page.select("style, [style], script:not([src])")
    for element in page.select("[href], [src], [action]"):
        address = element.get("href") or element.get("src") or element["action"]
        assert address.startswith(("/", "#", "?", "data:image/")), element
        assert not address.startswith("//"), element
