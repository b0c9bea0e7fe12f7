// MathJax reads this when it loads. reveal.js starts once the formulas have their final size.
window.MathJax = {
  options: { enableMenu: false },
  svg: { fontCache: "local" }, // the speaker's window gets copies of the notes' formulas
  startup: {
    pageReady: () =>
      MathJax.startup.defaultPageReady().then(() =>
        Reveal.initialize({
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
        }),
      ),
  },
};
