"""A GM or a player who has only what their page offers: its buttons, links and forms."""

from tests.table import HTMX, soup_of, values_of


class Screen:
    def __init__(self, client, url):
        self.client, self.url = client, url
        self.load()

    def load(self):
        response = self.client.get(self.url)
        assert response.status_code == 200, self.url
        self.page = soup_of(response)

    def offers(self, tool):
        """Its buttons and links for a tool."""
        path = f"/do/{tool}/"
        return self.page.select(f'button[formaction*="{path}"]:not([disabled]), a[href*="{path}"]')

    def press(self, button):
        return self.send(button["formaction"], values_of(self.page.select_one("#commands")))

    def open(self, url):
        return soup_of(self.client.get(url.partition("#")[0], headers=HTMX)).select_one("form.tool")

    def submit(self, form, **typed):
        return self.send(form["hx-post"], values_of(form) | typed)

    def send(self, url, values):
        """Agrees to any question."""
        response = self.client.post(url, values, headers=HTMX)
        assert response.status_code in (200, 422), url
        if response.status_code == 422 and (question := soup_of(response).select_one("#question")):
            return self.submit(question)
        return response
