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

  // Sphinx splits "t-test" at the hyphen, and would highlight every t. Keep such a word whole.
  let typed = [];
  const parse = Search._parseQuery;
  Search._parseQuery = (query) => {
    const [, stems, excluded, words, objects] = parse(query);
    const joined = query.toLowerCase().match(/(?<!\p{L})\p{L}-\p{L}+/gu) ?? [];
    typed = [...words].filter((w) => w.length > 1 && !joined.some((j) => j.endsWith(`-${w}`)));
    typed.push(...joined);
    localStorage.setItem("sphinx_highlight_terms", typed.join(" "));
    return [query, stems, excluded, new Set(typed), objects];
  };

  // A summary is cut around the last of these that occurs: the whole query, else one of its words,
  // else a stem. Some stems never occur, such as "isometri", so they are also tried a letter shorter.
  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (html, stems, anchor) => {
    const shortened = [...stems].map((stem) => stem.slice(0, -1));
    const sought = [...shortened, ...stems, ...typed, typed.join(" ")];
    return summarise(html, sought.filter((text) => text.length > 1), anchor);
  };
});

// A result for a whole page opens at its top. Go on to the first match, and unfold it if need be.
// Sphinx marks the matches a moment after the page is ready, and MathJax then moves them.
window.addEventListener("load", async () => {
  if (location.hash) return;
  await window.MathJax?.startup?.promise;
  setTimeout(() => {
    const match = document.querySelector("article .highlighted");
    match?.closest("details")?.setAttribute("open", "");
    match?.scrollIntoView({ block: "center", behavior: "instant" });
  }, 100);
});
