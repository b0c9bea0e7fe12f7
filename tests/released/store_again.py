"""Open the models of some records and store them again. This runs under an old release."""

import pickle
import sys
from pathlib import Path

from recording import FORMAT

import slem

if __name__ == "__main__":
    for old in map(Path, sys.argv[1:]):
        record = pickle.loads(old.read_bytes())
        for stored in [*record["models"].values(), *record.get("triages", ())]:
            stored["pickle"] = pickle.dumps(pickle.loads(stored["pickle"]))
        new = old.with_name(f"{old.name}_{FORMAT}")
        new.write_bytes(pickle.dumps(record | {"source": slem.__file__}))
