"""The life of a stream, an event or a plan."""

from __future__ import annotations

from aclnn_py.binding.card import Card


class Resource:
    """Closed by its user, by its Device, or some time after it has become garbage."""

    _is_open = False

    def __init__(self, card: Card) -> None:
        card.limit_abandoned()
        self._card = card

    def close(self) -> None:
        """Wait for its work and release it. Closing twice is harmless."""
        if self._is_open and not self._card.context.unusable:
            with self._card.context.bound():
                # One step, so that only one of two threads gets to release it.
                if self.__dict__.pop("_is_open", False):
                    self._release()

    def _release(self) -> None:
        raise NotImplementedError

    def _require_open(self) -> None:
        if not self._is_open:
            raise ValueError(f"the {type(self).__name__.lower()} is closed")

    def __del__(self) -> None:
        if self._is_open:
            self._card.abandoned.append(self.close)

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
