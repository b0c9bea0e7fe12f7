// On a phone, each list of contents is a drawer over the page. The theme leaves it open after a
// jump within the page, gives it no button to close it, and opens it at the top of the list.
document.addEventListener("DOMContentLoaded", () => {
  for (const side of ["primary", "secondary"]) {
    const sidebar = document.getElementById(`pst-${side}-sidebar`);
    const drawer = document.getElementById(`pst-${side}-sidebar-modal`);
    if (!sidebar || !drawer) continue;
    // The theme moves the sidebar's children into the drawer when it opens.
    sidebar.insertAdjacentHTML("afterbegin", '<button class="close-drawer">Close</button>');
    drawer.addEventListener("click", (event) => {
      if (event.target.closest("a, .close-drawer")) drawer.close();
    });
    drawer.addEventListener("toggle", () => {
      drawer.querySelector("a.current")?.scrollIntoView({ block: "center" });
    });
  }

  // On a laptop the list stays open. The theme does not scroll it to the page that is being read.
  const contents = document.getElementById("pst-primary-sidebar");
  const current = contents?.querySelector("a.current");
  if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
});
