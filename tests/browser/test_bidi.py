"""Where the words around a right-to-left name are really drawn."""

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP

NAMES = ("אבי", "דנה", "سلمى", "כור", "עמק")
# The pairs of words, one after the other on one line, of which the second is drawn first.
OUT_OF_ORDER = r"""() => {
  const found = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const blockOf = (element) =>
    getComputedStyle(element).display === "inline" ? blockOf(element.parentElement) : element;
  let last = null;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: text, index } of node.data.matchAll(/\p{L}+|\d+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const [box] = range.getClientRects();
      if (!box) continue;
      const word = { text, box, block: blockOf(node.parentElement) };
      const isBeside = last?.block === word.block && Math.abs(last.box.bottom - box.bottom) < 6;
      if (isBeside && box.left < last.box.left) found.push(`${last.text} ${text}`);
      last = word;
    }
  }
  return found;
}"""


def test_no_name_reorders_the_words_around_it(visit, ground_zero, outsider, middling_dice):
    table, (avi, dana, salma, reactor, valley) = ground_zero, NAMES
    table.configure(name=valley)
    table.add(avi, con=12, save=1, player=outsider)
    table.add(dana, con=12, save=1)
    table.add_crowd(salma, 3, con=10)
    table.add_map()
    table.add_zone(reactor, "high", centre=(300, 300), radius=90)
    table.place((300, 300), avi, dana)
    table.place((800, 300), f"{salma} 1", f"{salma} 2", f"{salma} 3")
    table.post("wait", rounds=100)
    table.walk([(600, 300)], avi, dana)
    gm, sheet = visit(table.gm, LAPTOP), table.sheet_url(avi)
    for url in (table.url("journal"), table.url("recap"), sheet, f"{sheet}badge/"):
        gm.page.goto(url)
        expect(gm.page.locator("main")).to_contain_text(avi)
        assert gm.page.evaluate(OUT_OF_ORDER) == []
    gm.page.goto(table.url("map", table.map))
    expect(gm.page.locator(".token").filter(has_text="×3")).to_be_visible()
    gm.tap("High", "radio")
    gm.tap("1 round", "radio")
    expect(gm.page.locator(".gist")).to_be_visible()
    assert gm.page.evaluate(OUT_OF_ORDER) == []
