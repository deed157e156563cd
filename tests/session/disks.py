"""A disk that loses all that was not synced."""

import os
from pathlib import Path


class LossyDisk:
    """Stands in for `os.fsync`, and knows what a power cut would leave of a folder.

    It assumes the worst that POSIX allows. A file holds what it held when it was last synced. A
    name, also that of a folder, exists only once the folder around it has been synced. A deletion
    takes effect at once.
    """

    def __init__(self, root):
        self.root = root
        self.before_sync = lambda path: None
        self._contents = {}  # by inode
        self._names = {}  # for each folder, the inode behind each name
        self._kept = {}  # an open descriptor for each inode, so that no new file gets its number

    def fsync(self, descriptor):
        inode = os.fstat(descriptor).st_ino
        paths = (self.root, *self.root.rglob("*"))
        if path := next((path for path in paths if path.stat().st_ino == inode), None):
            self.before_sync(path)
            if path.is_dir():
                self._names[path] = {entry.name: self._keep(entry) for entry in path.iterdir()}
            else:
                self._contents[self._keep(path)] = path.read_bytes()

    def survivors(self, folder=None):
        """The content of each file that a power cut would leave now, by its relative path."""
        folder, found = folder or self.root, {}
        for name, inode in self._names.get(folder, {}).items():
            path = folder / name
            if path.is_dir():
                found |= self.survivors(path)
            elif path.exists():
                found[path.relative_to(self.root)] = self._contents.get(inode, b"")
        return found

    def close(self):
        for descriptor in self._kept.values():
            os.close(descriptor)

    def _keep(self, path):
        inode = path.stat().st_ino
        if inode not in self._kept:
            self._kept[inode] = os.open(path, os.O_RDONLY)
        return inode


def restore(survivors, root: Path):
    for path, content in survivors.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
