"""What can be wrong with a control, or with the answer to it."""

import re
from urllib.parse import urlsplit

from campaigns.core.views import REFUSED
from tests.site.tour.controls import ID, label_of

GONE = re.compile(
    r"no longer|not (in|on) this|been deleted|has moved on|has (been )?changed|is incomplete",
    re.I,
)
POINTS_AT_SOMETHING = re.compile(r"\b(edit|it|its|them|their)\b", re.I)
# Blank, these mean no caution, everyone, the newest page, and a badge read in private.
MAY_BE_BLANK = {"heard", "journal_who", "journal_before", "undeveloped"}


def faults_in_page(page):
    for jump in page.root.find_all("a", href=re.compile("^#")) if page.is_html else ():
        if not page.by_id(jump["href"][1:]):
            yield f"“{label_of(jump)}” on its page leads nowhere"


def faults_in_control(control, names):
    """`names` has the name of each thing in the game, by its id."""
    for name, value in control.query:
        if value in ("", "None") and name not in MAY_BE_BLANK:
            yield f"its “{name}” is blank"
    opens_a_tool = control.target == "#panel" and not control.is_tab
    if opens_a_tool and POINTS_AT_SOMETHING.search(control.label) and not control.query:
        yield "it does not say what it is about"
    row = control.element.find_parent(("article", "li"), id=ID)
    about = [names.get(key) for key in control.ids]
    for key in ID.findall(row["id"]) if row else ():
        # A crowd goes by its name, and its row by the id of its first member.
        if key in names and names[key] not in about and "crowd" not in dict(control.query):
            yield f"it stands beside {names[key]}, and is about something else"


def faults_in_answer(control, page, written, names):
    """`written` is all that the press sent to the database to be stored."""
    status = page.response.status_code
    if status not in (200, REFUSED):
        yield f"it answers {status}"
    elif GONE.search(page.complaint):
        yield f"it says that the thing is gone: {page.complaint}"
    elif page.is_refused:
        if not _can_be_put_right(control, page):
            yield f"it is refused, with nothing to put right: {page.complaint}"
    elif control.method == "post":
        yield from _left_undone(control, written, names)
    elif page.is_html and not control.form:
        yield from _not_opened(control, page, names)


def _can_be_put_right(control, page):
    """A person can answer a question, roll what is owed, or change a box that they can see."""
    if "Dice are still owed" in page.complaint:
        return bool(page.by_id("owed"))
    if page.root.select_one("#question, [aria-invalid]:not([type=hidden])"):
        return True
    hidden = page.root.select("input[type=hidden][id]")
    return control.has_boxes and not any(page.root.find(id=f"{box['id']}_error") for box in hidden)


def _left_undone(control, written, names):
    named = [key for key in control.ids if key in names]
    if not written and not control.is_an_edit:
        yield "it changes nothing"
    if named and not control.has_boxes and not any(key in written for key in named):
        yield f"it does nothing to {names[named[0]]}"


def _not_opened(control, page, names):
    anchor = urlsplit(control.address).fragment
    if anchor and not page.by_id(anchor):
        yield f"it opens a page that has no #{anchor}"
    if control.target == "#panel" and not page.root.select_one("#panel form"):
        yield "it opens no tool"
    headings = " ".join(map(label_of, page.root.find_all(("title", "h1", "h2"))))
    # A tool lists everyone, so only its heading tells whom it is about.
    told = headings if page.root.find(id="panel") else page.root.text
    held = page.root.select("input[type=hidden], input[checked], option[selected]")
    chosen = [box.get("value") for box in held] + control.element.get("data-picks", "").split()
    chosen += ID.findall(anchor)
    # A list that unfolds in place stands under its heading already.
    for _, key in control.query if headings else ():
        if key in names and key not in chosen and names[key] not in told:
            yield f"it opens “{headings}”, and not on {names[key]}"
