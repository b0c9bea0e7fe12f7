"""Open the models of a record and store them again. This runs under an old release."""

import pickle
import sys
from pathlib import Path

import slem

if __name__ == "__main__":
    new, old = map(Path, sys.argv[1:])
    record = pickle.loads(old.read_bytes())
    for stored in [*record["models"].values(), *record.get("triages", ())]:
        stored["pickle"] = pickle.dumps(pickle.loads(stored["pickle"]))
    new.write_bytes(pickle.dumps(record | {"source": slem.__file__}))
