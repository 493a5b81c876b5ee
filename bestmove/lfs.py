"""Detects a Git LFS pointer, which a checkout without LFS has in place of a large file."""

from bestmove.errors import BestmoveError, InvalidModel


def refuse_lfs_pointer(
    content: bytes, subject: str, error: type[BestmoveError] = InvalidModel
) -> None:
    if content.startswith(b"version https://git-lfs.github.com/spec/"):
        raise error(
            f"{subject} is a Git LFS pointer, and not the file that it stands for. Run `git lfs "
            "pull`; in GitHub Actions, give the checkout `lfs: true`."
        )
