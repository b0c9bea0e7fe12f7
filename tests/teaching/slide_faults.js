// List what is wrong with the open deck's slides.
() => {
  const SMALLEST_FIGURE = 0.75; // of its stored size, at which its labels are 15 pixels high
  const SMALLEST_FORMULA = 0.65; // of the size at which it was typeset
  const SLACK = 2;
  const faults = [];
  // Laying out all the slides at once is much quicker than visiting each. A hidden step keeps its room.
  Reveal.getSlides().forEach((slide) => (slide.style.display = "block"));
  Reveal.getSlides().forEach((slide, number) => {
    const complain = (what) => faults.push(`${number + 1}. ${slide.querySelector("header").textContent.trim()}: ${what}`);
    const room = slide.querySelector(".body").getBoundingClientRect();
    for (const element of slide.querySelectorAll(".body *:not(svg *, mjx-assistive-mml, mjx-assistive-mml *)")) {
      const box = element.getBoundingClientRect();
      const over = Math.max(room.top - box.top, box.right - room.right, box.bottom - room.bottom, room.left - box.left);
      if (box.height && over > SLACK) {
        complain(`${element.localName} is clipped by ${Math.round(over)} pixels`);
        break;
      }
    }
    if (room.bottom > innerHeight || room.right > innerWidth) complain("is larger than the screen");
    for (const picture of slide.querySelectorAll("img")) {
      const scale = Math.min(picture.height / picture.naturalHeight, picture.width / picture.naturalWidth);
      if (!(scale >= SMALLEST_FIGURE)) complain(`a figure has shrunk to ${scale.toFixed(2)}`);
    }
    for (const formula of slide.querySelectorAll(".body div.math mjx-container > svg")) {
      const scale = formula.getBoundingClientRect().width / formula.width.baseVal.value;
      if (scale < SMALLEST_FORMULA) complain(`a formula has shrunk to ${scale.toFixed(2)}`);
    }
    // MathJax marks a syntax error, and draws an unknown command in red.
    if (slide.querySelector("[data-mjx-error], [fill=red]")) complain("a formula has an error");
    const prose = slide.cloneNode(true);
    prose.querySelectorAll("code").forEach((code) => code.remove());
    const raw = prose.textContent.match(/\$|\\[a-zA-Z([]|\*\*|^@|\| ?---/m);
    if (raw) complain(`shows raw ${raw[0]}`);
  });
  return faults;
};
