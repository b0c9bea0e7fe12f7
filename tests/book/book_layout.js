// List what a reader cannot see of a page of the book, and what they must scroll sideways to see.
() => {
  const article = document.querySelector("article");
  const all = (selector, within = article) => [...within.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const name = (element) => (element.innerText || element.textContent).trim().slice(0, 70);
  const overflows = (element) => element.scrollWidth > element.clientWidth + 1;
  const scrolls = (element) =>
    overflows(element) && /auto|scroll/.test(getComputedStyle(element).overflowX);
  all("details").forEach((fold) => (fold.open = true));

  // Each end of the parts must come inside the column, with every scroll bar moved that way.
  const reachable = (element, parts) => {
    const around = [];
    for (let e = element; e !== article.parentElement; e = e.parentElement) around.push(e);
    const frames = around.filter((e) => e === article || getComputedStyle(e).overflowX !== "visible");
    return [-1, 1].every((way) => {
      frames.filter(scrolls).forEach((frame) => (frame.scrollLeft = way * 1e6));
      const end = (e) => (way < 0 ? -box(e).left : box(e).right);
      const furthest = Math.max(...parts.map(end));
      return frames.every((frame) => furthest <= end(frame) + 2);
    });
  };
  // A long brace or bar is an oversized glyph in a window of its own. Only the window shows.
  const glyphs = (formula) =>
    all("svg use, svg text", formula).filter((g) => box(g).width && !g.matches("g > svg > use"));
  const clearOfItsNumber = (formula) => {
    const number = all("[data-labels] use", formula);
    const body = glyphs(formula).filter((glyph) => !number.includes(glyph));
    const overlap = (a, b) =>
      a.right > b.left && b.right > a.left && a.bottom > b.top && b.bottom > a.top;
    return !number.some((digit) => body.some((glyph) => overlap(box(digit), box(glyph))));
  };

  return {
    cut: [
      ...all(".math").filter((f) => !reachable(f, glyphs(f)) || !clearOfItsNumber(f)),
      ...all("code, img, input, table, dt").filter((e) => box(e).width && !reachable(e, [e])),
    ].map(name),
    scrolling: all("*").filter(scrolls).map(name),
    pageScrolls: overflows(document.documentElement),
  };
};
