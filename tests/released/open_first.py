"""Open each pickle from standard input in a process that has opened no old one."""

import multiprocessing
import pickle
import sys

import slem

if __name__ == "__main__":
    pickle.loads(pickle.dumps(slem.SLEMClassifierCV()))
    assert "slem._released" not in sys.modules, "today's models must not load the migrations"
    for name, stored in pickle.load(sys.stdin.buffer).items():
        child = multiprocessing.get_context("fork").Process(target=pickle.loads, args=[stored])
        child.start()
        child.join()
        assert child.exitcode == 0, name
