"""HCCL's environment variables: where a rank listens, and how long it waits."""

from __future__ import annotations

import contextlib
import fcntl
import ipaddress
import math
import os
import re
import socket
import struct

from aclnn_py.abi.status import HcclStatus
from aclnn_py.operators.kit.refusal import Refusal

LOOPBACK = "127.0.0.1"
_SIOCGIFADDR = 0x8915


def connect_timeout() -> float:
    return _seconds("HCCL_CONNECT_TIMEOUT") or 120


def exec_timeout() -> float:
    seconds = _seconds("HCCL_EXEC_TIMEOUT")
    return 1836 if seconds is None else seconds or math.inf


def own_address() -> str:
    """Loopback, unless the user names an address or an interface."""
    if text := os.environ.get("HCCL_IF_IP", "").strip():
        return _checked_address(text)
    if text := os.environ.get("HCCL_SOCKET_IFNAME", "").strip():
        return _address_of_interface(text)
    return LOOPBACK


def _seconds(name: str) -> float | None:
    text = os.environ.get(name, "").strip()
    if text and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text):
        raise Refusal(f"{name} is {text!r}; it must be a number of seconds", HcclStatus.PARA)
    return float(text) if text else None


def _checked_address(text: str) -> str:
    try:
        address = ipaddress.ip_address(text)
        if address.is_unspecified:
            raise ValueError("it stands for every interface")
        family = socket.AF_INET if address.version == 4 else socket.AF_INET6
        with socket.socket(family) as trial:
            trial.bind((text, 0))
    except (ValueError, OSError) as error:
        message = f"HCCL_IF_IP is {text!r}, which is not an address of this host: {error}"
        raise Refusal(message, HcclStatus.PARA) from None
    return str(address)


def _address_of_interface(text: str) -> str:
    """The text lists prefixes; "=" before it makes them whole names, and "^" excludes them."""
    excludes = text.startswith("^")
    exact = text.removeprefix("^").startswith("=")
    wanted = tuple(filter(None, map(str.strip, text.lstrip("^=").split(","))))
    addresses = _interfaces()
    # HCCL takes loopback and Docker's bridges last.
    for name in sorted(addresses, key=lambda name: name.startswith(("lo", "docker"))):
        if (name in wanted if exact else name.startswith(wanted)) != excludes:
            return addresses[name]
    raise Refusal(
        f"HCCL_SOCKET_IFNAME is {text!r}, which matches none of the interfaces that have an IPv4 "
        f"address: {', '.join(addresses)}",
        HcclStatus.PARA,
    )


def _interfaces() -> dict[str, str]:
    found = {}
    with socket.socket(type=socket.SOCK_DGRAM) as asking:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # it has no address
                answer = fcntl.ioctl(asking, _SIOCGIFADDR, struct.pack("40s", os.fsencode(name)))
                found[name] = socket.inet_ntoa(answer[20:24])
    return found
