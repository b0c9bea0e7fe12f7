"""From any page of a repository, Binder gets an address that git can clone."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tools.book.repository import Repository, read_repository


@pytest.fixture
def read(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "api.md").touch()

    def read(address):
        (tmp_path / "pyproject.toml").write_text(f'tool.slem.repository = "{address}"')
        return read_repository(tmp_path / "pyproject.toml")

    return read


@pytest.mark.parametrize(
    ("repository", "page", "ref"),
    [
        ("github.com/OWNER/NAME", "/", "HEAD"),
        ("github.com/OWNER/NAME.git", "", "HEAD"),
        ("github.com/OWNER/NAME", "#readme", "HEAD"),
        ("github.com/OWNER/NAME", "?tab=readme-ov-file#limits", "HEAD"),
        ("github.com/OWNER/NAME", "/issues/3", "HEAD"),
        ("github.com/OWNER/NAME", "/tree/main", "main"),
        ("github.com/OWNER/NAME", "/tree/docs", "docs"),
        ("github.com/OWNER/tree", "/tree/autumn/2026/docs/", "autumn/2026"),
        ("github.com/OWNER/NAME", "/blob/v1.0/docs/api.md#limits", "v1.0"),
        ("bitbucket.org/OWNER/NAME", "/src/main/", "main"),
        ("example.org/group/subgroup/name", "/-/tree/main?ref_type=heads", "main"),
        ("example.org/group/src/name", "/-/merge_requests", "HEAD"),
        ("example.org/group/src/name", "", "HEAD"),
        ("example.org:3000/owner/name", "/src/branch/next/docs", "next"),
        ("example.org/owner/name", "/tree/main#readme", "main"),
    ],
)
def test_a_pasted_address_gives_the_repository_and_its_branch(read, repository, page, ref):
    assert read(f"https://{repository}{page}") == (f"https://{repository}", ref)


@pytest.mark.parametrize(
    "address",
    [
        "git@example.org:a/b.git",
        "http://example.org/a/b",
        "https://name:word@example.org/a/b",
        "https://example.org/",
        "https://github.com/OWNER",
    ],
)
def test_an_address_that_binder_could_not_clone_is_refused(read, address):
    with pytest.raises(ValueError, match="public https address"):
        read(address)


def test_an_empty_setting_means_no_repository(read):
    assert read("") is None


def test_the_binder_link_names_the_repository_the_branch_and_the_notebook():
    link = urlsplit(Repository("https://example.org/a/b", "x/y").binder_link("notebooks/1.ipynb"))
    assert link.path == "/v2/git/https%3A%2F%2Fexample.org%2Fa%2Fb/x%2Fy"
    assert parse_qs(link.query) == {"urlpath": ["lab/tree/notebooks/1.ipynb"]}
