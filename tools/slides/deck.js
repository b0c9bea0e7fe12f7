// MathJax reads this when it loads. reveal.js starts once the formulas have their final size.
window.MathJax = {
  options: { enableMenu: false },
  svg: { fontCache: "local" }, // the speaker's window gets copies of the notes' formulas
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      // That window lacks the style that hides the copy meant for screen readers.
      document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
      await Reveal.initialize({
        width: 1280,
        height: 720,
        margin: 0,
        center: false,
        controls: false,
        hash: true,
        slideNumber: "c/t",
        transition: "none",
        scrollActivationWidth: null,
        defaultTiming: 60, // turns on the pacing timer, which reads each slide's own time
        pdfSeparateFragments: false,
        pdfMaxPagesPerSlide: 1,
        plugins: [RevealNotes],
      });
    },
  },
};
