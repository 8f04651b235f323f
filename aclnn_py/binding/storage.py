"""The memory behind tensors."""

from __future__ import annotations

from aclnn_py.binding.queue import Queue, Uses


class Storage:
    """Tensors share one. The pool takes its memory back once none refers to it."""

    __slots__ = ("__weakref__", "address", "nbytes", "uses")

    def __init__(self, address: int, nbytes: int, uses: Uses) -> None:
        self.address = address
        self.nbytes = nbytes
        self.uses = uses


class Part(Storage):
    """Some of another Storage's memory. It keeps the whole alive, and shares its waits."""

    __slots__ = ("_whole",)

    def __init__(self, address: int, nbytes: int, whole: Storage) -> None:
        super().__init__(address, nbytes, whole.uses)
        self._whole = whole


class OwnerUses(Uses):
    """The uses of someone else's memory. Each stream holds its owner until its work has run."""

    def __init__(self, owner: object) -> None:
        super().__init__()
        self._owner = owner

    def __setitem__(self, queue: Queue, epoch: int) -> None:
        super().__setitem__(queue, epoch)
        queue.retain(self)
