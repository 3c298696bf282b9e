"""Presses everything that can be reached from some pages, and all that appears as a result."""

import re
from contextlib import contextmanager
from copy import deepcopy

from django.core.cache import cache
from django.db import connection

from campaigns import models
from tests.site.junk import taken_back
from tests.site.tour.controls import ID, Page
from tests.site.tour.faults import faults_in_answer, faults_in_control, faults_in_page

THINGS = (models.Character, models.Map, models.Zone, models.Gear, models.Spell)


class Tour:
    """Each post is taken back once all that it brought has been pressed, so that a control is
    always pressed in the state of the game in which it was drawn."""

    def __init__(self, campaign, starts, told_apart=THINGS):
        """`starts` has a client and an address for each page that someone has open. A control is
        pressed for every row of the models that are told apart, and for one row of any other."""
        self.campaign = campaign
        self.starts = starts
        self.names = names_of([*THINGS, models.Entry])
        self.told_apart = names_of(told_apart)
        self.met = set()
        self.done = set()
        """The slugs of the forms that were carried out."""
        self.faults = {}
        """The first way that was found to each."""

    def run(self):
        self._explore([Page(client, client.get(url)) for client, url in self.starts])

    def _explore(self, pages, cause=None):
        """Links come first, since they leave the game as it is. `cause` is the last post's kind."""
        posts = []
        while pages:
            for control in self._new_controls(pages.pop(0), cause):
                if control.method == "post":
                    posts.append(control)
                else:
                    pages.append(self._press(control))
        for control in posts:
            self._post_until_taken(control)

    def _post_until_taken(self, control):
        """A form goes first as it was drawn, and then with more typed in for each refusal."""
        page = self._post(control)
        if page.complaint and control.has_boxes:
            filled = control.filled_in(page.faulted_boxes)
            if filled.values != control.values:
                self._post_until_taken(filled)

    def _post(self, control):
        kind = kind_of(control)
        client = control.page.client
        cookies = deepcopy(client.cookies)
        with taken_back():
            page = self._press(control)
            pages = [page]
            if not page.is_refused and self._is_first("done", kind):
                pages += self._look_again(control)
            self._explore(pages, kind)
        # Signing out takes a cookie away.
        client.cookies = cookies
        # Entries are cached by the revision that played them, which the next post will use again.
        cache.clear()
        return page

    def _look_again(self, control):
        """After a post, the tab that led to it and other people's pages may offer more."""
        tabs = [step for step in trail_to(control) if step.is_tab]
        if tabs:
            yield self._press(tabs[-1])
        for client, url in self.starts:
            if client is not control.page.client:
                yield Page(client, client.get(url, follow=True))

    def _press(self, control):
        with writes() as written:
            page = control.press()
        if written and self._was_idle(written):
            written.clear()
        self._note(control, faults_in_answer(control, page, " ".join(written), self.names))
        self._note(control, faults_in_page(page))
        if control.method == "post" and not page.is_refused:
            self.done.update(re.findall(r"/do/([\w-]+)/", control.address))
        return page

    def _was_idle(self, written):
        """Returns whether a post only stored an entry that leaves the game as it was."""
        entry = self.campaign.entries.order_by("number").last()
        is_new = any(entry.pk in values for values in written)
        return is_new and entry.before == entry.after and not (entry.event_count or entry.owed)

    def _note(self, control, faults):
        for fault in faults:
            way = " → ".join(step.label for step in trail_to(control))
            self.faults.setdefault(f"“{control.label}”: {fault}", way)

    def _new_controls(self, page, cause):
        """At the start, every control is pressed. After a post, so is one of each kind that is
        new. Otherwise the tour would hand every item to everyone in every order."""
        is_elsewhere = page.url.startswith("/c/") and self.campaign.pk not in page.url
        # The guide's own tests follow its links.
        if not page.is_html or is_elsewhere or "/guide/" in page.url:
            return
        for control in page.controls():
            self._note(control, faults_in_control(control, self.names))
            kind = kind_of(control)
            about = tuple(key for key in control.ids if key in self.told_apart)
            if (kind, about) in self.met:
                continue
            if not cause or self._is_first(kind, cause):
                self.met.add((kind, about))
                yield control

    def _is_first(self, *likeness):
        is_first = likeness not in self.met
        self.met.add(likeness)
        return is_first


def names_of(things):
    managers = (getattr(model, "with_offstage", model.objects) for model in things)
    return {row.pk: str(row) for manager in managers for row in manager.all()}


def kind_of(control):
    """Returns who sends what, from which form and to where, whatever the ids in it."""
    # Nor do the map on show, the number of a die or the place to scroll to make a new kind.
    address = re.sub(r"/map/\w+(?=/)|\.\d+|#.*", "", control.address)
    pressed = f"{control.element.get('name')}={control.element.get('value')}"
    boxes = sorted({re.sub(r"-.*", "", name) for name in control.values})
    around = control.element.find_parent("form")
    form = around and f"{around.get('id')} {around.get('action', '').partition('/do/')[2]}"
    return control.page.client, ID.sub("ID", f"{control.method} {address} {form} {pressed} {boxes}")


def trail_to(control):
    opener = control.page.opener
    return [*trail_to(opener), control] if opener else [control]


@contextmanager
def writes():
    """Gathers the values of each statement that changes the game."""
    written = []

    def note(execute, sql, values, many, context):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "campaigns_receipt" not in sql:
            # PostgreSQL's driver wraps JSON.
            written.append(str([getattr(value, "obj", value) for value in values]))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(note):
        yield written
