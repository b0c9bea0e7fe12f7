// Sphinx splits a query with this, if it is defined. "t-test" stays one word, as in conf.py.
var splitQuery = (query) => query.match(/(?:\p{L}-)?[\p{L}\p{N}_]+/gu) ?? [];

// Sphinx cuts each search result's summary from the page's source. Give it only the article's
// words: no menus, no styles, and no LaTeX.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  if (location.protocol === "file:") {
    const note = "Results have excerpts only when the book is read from a web server.";
    document.getElementById("search-results")?.insertAdjacentHTML("beforebegin", `<p>${note}</p>`);
  }
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const unseen = ".headerlink, script, style, .slem-slider";
    page.querySelectorAll(unseen).forEach((part) => part.remove());
    page.querySelectorAll(".math").forEach((formula) => {
      const latex = formula.textContent.trim().slice(2, -2);
      formula.textContent = /[\\{^_]/.test(latex) ? "…" : latex;
    });
    const section = anchor && page.getElementById(anchor.slice(1));
    return (section || page.querySelector("article")).textContent;
  };

  // A summary is cut around a word's stem, and some stems never occur: "isometri", "probabl".
  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (html, stems, anchor) =>
    summarise(html, [...[...stems].map((stem) => stem.slice(0, -1)), ...stems], anchor);
});

// The theme loads the search on every page, so Sphinx takes each for the search page and marks no
// match. Mark them, and go to the first unless the result names a section.
window.addEventListener("load", async () => {
  if (location.pathname.endsWith("/search.html")) return;
  await window.MathJax?.startup?.promise;
  SphinxHighlight.highlightSearchWords(); // it acts after a timeout of its own
  if (location.hash) return;
  setTimeout(() => {
    const match = document.querySelector("article .highlighted");
    match?.closest("details")?.setAttribute("open", "");
    match?.scrollIntoView({ block: "center", behavior: "instant" });
  }, 100);
});
