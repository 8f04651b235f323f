"""`aclnn-py bench`: the core operators' latency and throughput, and the bandwidth of copies."""

from __future__ import annotations

import argparse
import contextlib
import statistics
from typing import TYPE_CHECKING, Any

from aclnn_py.tools import options, output
from aclnn_py.tools.output import Styled, say

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device
    from aclnn_py.tools.bench.workloads import Workload

SUMMARY = "time the core operators and copies on a device"
EXAMPLE = """\
aclnn-py bench --backend npu --device 0 --dtype bfloat16
aclnn-py bench --op addbmm,copy"""

_WARM_UP_CALLS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_operator_filter(parser)
    add("--device", default="0", metavar="N", help="the device's index (default: 0)")
    add(
        "--dtype",
        type=str.lower,
        choices=["float32", "float16", "bfloat16"],
        default="float32",
        help="the operators' dtype (default: %(default)s)",
    )
    add("--size", choices=["small", "large"], help="default: large on a chip, else small")
    add(
        "--repeat",
        type=options.positive_int,
        default=20,
        metavar="N",
        help="how many calls each figure rests on (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    from aclnn_py.abi.dtypes import as_dtype
    from aclnn_py.binding.device import Device, device_count
    from aclnn_py.binding.errors import AclError, BackendError
    from aclnn_py.tools.bench.workloads import COPIES, OPERATORS, Workloads

    makers = OPERATORS | COPIES
    names = options.chosen_operators(args.op, list(makers))
    index = options.device_index(args.device, device_count(args.backend, args.soc))
    device = Device(index, args.backend, args.soc)
    size = args.size or ("small" if device.emulated else "large")
    workloads = Workloads(device, as_dtype(args.dtype), large=size == "large")
    results = []
    with output.progress(len(names)) as update:
        for done, name in enumerate(names):
            update(name, done)
            try:
                figures = measure(device, makers[name](workloads), args.repeat)
            except (AclError, BackendError) as error:
                figures = {"error": str(error)}
            results.append({"name": name, "error": None, **figures})
    ok = not any(result["error"] for result in results)
    if args.json:
        facts = {"backend": device.backend, "emulated": device.emulated, "reason": device.reason}
        facts |= {"soc": device.soc, "device": index, "dtype": args.dtype, "size": size}
        output.print_json("bench", {"ok": ok, **facts, "repeat": args.repeat, "results": results})
    else:
        _print(device, args, results)
    return 0 if ok else 1


def measure(device: Device, workload: Workload, repeat: int) -> dict[str, Any]:
    """Latency is the median of calls that are timed alone; throughput is of calls in a row."""
    _milliseconds(device, workload, _WARM_UP_CALLS)
    latency = statistics.median(_milliseconds(device, workload, 1) for _ in range(repeat))
    seconds = _milliseconds(device, workload, repeat) / 1000
    rate = repeat / seconds if seconds > 0 else None
    return {
        "shape": workload.shape,
        "latency_us": latency * 1000,
        "calls_per_second": rate,
        "throughput": rate and rate * workload.amount / 1e9,
        "unit": f"G{workload.unit}/s",
    }


def _milliseconds(device: Device, workload: Workload, calls: int) -> float:
    with contextlib.closing(device.event()) as start, contextlib.closing(device.event()) as end:
        start.record()
        if workload.blocks:  # It does not queue behind the event, so the event must be past.
            start.synchronize()
        for _ in range(calls):
            workload.call()
        return start.elapsed_time(end.record())


def _print(device: Device, args: argparse.Namespace, results: list[dict[str, Any]]) -> None:
    if device.emulated:
        output.emulator_notice(device.reason)
        say("These times are this CPU's, and say nothing about a chip.", output.DOUBTFUL)
        say()
    say(f"{device.soc} device {device.index}, {args.dtype}", output.HEADING)
    rows: list[list[str | Styled]] = []
    for result in results:
        if result["error"]:
            rows.append([result["name"], "", "", Styled("failed", output.BAD)])
            continue
        speed = result["throughput"]
        throughput = f"{speed:,.{1 if speed < 1000 else 0}f} {result['unit']:7}" if speed else "-"
        rows.append(
            [result["name"], result["shape"], f"{result['latency_us']:,.0f} us", throughput]
        )
    output.print_table(["Operation", "Shape", "Latency", "Throughput"], rows, right=[2, 3])
    say()
    calls = output.counted(args.repeat, "call")
    say(f"Timed with events: the median of {calls} alone, and {calls} in a row.")
    for result in results:
        if result["error"]:
            say(f"{result['name']}: {result['error']}", output.BAD)
