"""The memory guard reads the limit of a container, from made-up system files."""

import pytest

from slem._checks import memory

V1 = "memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": 5000}),
        ("0::/jobs/seven", {"jobs/memory.max": 9000, "jobs/seven/memory.max": 5000}),
        ("0::/jobs/a:b", {"jobs/memory.max": 5000, "jobs/a:b/memory.max": "max"}),
        ("0::/jobs/seven", {"jobs/seven/memory.max": 5000, "jobs/eight/memory.max": 10}),
        ("4:memory:/a/b\n1:cpu:/c\n0::/", {f"memory/{V1}": 2**63, f"memory/a/b/{V1}": 5000}),
        ("4:cpu,memory:/a/b", {f"memory/a/{V1}": 5000}),
        ("4:memory:/a/path/on/the/host", {f"memory/{V1}": 5000}),
        ("unreadable", {"memory.max": 5000}),
    ],
)
def test_the_tightest_limit_above_the_process_counts(membership, files, tmp_path, monkeypatch):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in files.items()}
    for name, content in {"proc/self/cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    monkeypatch.delenv("SLEM_MEMORY_GB", raising=False)
    assert memory.memory_limit() == 5000
