"""`make slides`."""

from tools.common import ROOT
from tools.slides.build import build

try:
    decks = build(folder := ROOT / "build" / "slides")
except ValueError as error:
    raise SystemExit(str(error)) from None
print(f"Wrote {len(decks)} decks to {folder}. Open one in a browser, and press S for the notes.")
