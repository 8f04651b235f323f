"""aclFormat: the layout label that every tensor descriptor carries."""

from __future__ import annotations

import enum
from typing import TypeAlias


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NC1HWC0_C04 = 12
    HWCN = 16
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32
    FRACTAL_Z_3D = 33
    NC = 35
    NCL = 47
    FRACTAL_NZ_C0_16 = 50
    FRACTAL_NZ_C0_32 = 51
    FRACTAL_NZ_C0_2 = 52
    FRACTAL_NZ_C0_4 = 53
    FRACTAL_NZ_C0_8 = 54

    @property
    def is_private(self) -> bool:
        """Whether the bytes are tiled, so that strides do not describe them."""
        return self in _PRIVATE

    @property
    def is_nz(self) -> bool:
        """FRACTAL_NZ, or one of its forms that name the width of their tiles."""
        return self in _NZ

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)


FormatLike: TypeAlias = Format | str | int

CHANNELS_LAST = (Format.NHWC, Format.NDHWC)
_PRIVATE = frozenset(item for item in Format if "FRACTAL" in item.name or "C0" in item.name)
_NZ = frozenset(item for item in Format if "NZ" in item.name)
_BY_CODE = {item.value: item for item in Format}
_BY_RANK = {3: Format.NCL, 4: Format.NCHW, 5: Format.NCDHW}


def default_format(rank: int) -> Format:
    """The label that torch_npu gives a tensor of this rank, which operators have come to expect."""
    return _BY_RANK.get(rank, Format.ND)


def nz_width(format: Format, bits: int) -> int:
    """C0: the columns of a tile, which fill 32 bytes unless the format names their number."""
    return 256 // bits if format is Format.FRACTAL_NZ else int(format.name.rpartition("_")[2])


def nz_shape(shape: tuple[int, ...], width: int) -> tuple[int, ...]:
    """The storage shape of matrices in tiles of 16 rows and `width` columns."""
    *batch, rows, columns = shape
    return (*batch, -(-columns // width), -(-rows // 16), 16, width)


def format_from_code(code: int) -> Format:
    """The format with this aclFormat value; UNDEFINED if there is none."""
    return _BY_CODE.get(code, Format.UNDEFINED)


def as_format(value: object) -> Format:
    """The format meant by a name (any letter case) or an aclFormat value."""
    if isinstance(value, str):
        found = Format.__members__.get(value.strip().upper().removeprefix("ACL_FORMAT_"))
    elif isinstance(value, int) and not isinstance(value, bool):
        found = _BY_CODE.get(value)
    else:
        raise TypeError(f"expected a format or its name, such as 'NCHW', not {value!r}")
    if found is None:
        names = ", ".join(Format.__members__)
        raise ValueError(f"unknown format {value!r}; the formats are {names}")
    return found
