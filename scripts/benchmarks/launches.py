"""The host's cost of one launch, on a library whose operators do nothing."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cffi
from measure import Row, emit, race

HOME = Path(os.environ["ASCEND_HOME_PATH"])
PADDING = (1, 1, 1, 1, 1, 1)
SHAPES = {
    "hardtanh_backward": [(64, 64)] * 3,
    "addbmm": [(64, 64), (4, 64, 64), (4, 64, 64), (64, 64)],
    "reflection_pad3d_backward": [(2, 3, 6, 6, 6), (2, 3, 4, 4, 4), (2, 3, 4, 4, 4)],
}
DECLARATIONS = """
void* aclCreateTensor(int64_t*, uint64_t, int, int64_t*, int64_t, int, int64_t*, uint64_t, void*);
void* aclCreateScalar(void*, int);
void* aclCreateIntArray(int64_t*, uint64_t);
int aclDestroyTensor(void*); int aclDestroyScalar(void*); int aclDestroyIntArray(void*);
int aclnnHardtanhBackwardGetWorkspaceSize(void*, void*, void*, void*, void*, uint64_t*, void**);
int aclnnAddbmmGetWorkspaceSize(void*, void*, void*, void*, void*, void*, int8_t,
    uint64_t*, void**);
int aclnnReflectionPad3dBackwardGetWorkspaceSize(void*, void*, void*, void*, uint64_t*, void**);
int aclnnHardtanhBackward(void*, uint64_t, void*, void*);
int aclnnAddbmm(void*, uint64_t, void*, void*);
int aclnnReflectionPad3dBackward(void*, uint64_t, void*, void*);
"""


def rerun_on_do_nothing_library() -> None:
    """The drop-in runtime, with do_nothing.c as a custom package and for the executors."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(shutil.copytree(HOME, Path(folder, "cann"), symlinks=True))
        package = home / "package/op_api"
        (package / "lib").mkdir(parents=True)
        (package / "include").symlink_to(HOME / "include/aclnnop")
        for library in (home / "lib64/libnnopbase.so", package / "lib/libcust_opapi.so"):
            command = ["cc", "-O2", "-shared", "-fPIC", f"-I{HOME}/include", "-o", library]
            command += [Path(__file__).with_name("do_nothing.c"), f"-Wl,-soname,{library.name}"]
            command += ["-Wl,--no-as-needed", home / "lib64/libascendcl.so"]
            subprocess.run(command, check=True)
        environment = {
            name: text.replace(str(HOME), str(home)) for name, text in os.environ.items()
        }
        environment["ASCEND_CUSTOM_OPP_PATH"] = str(package.parent)
        subprocess.run([sys.executable, __file__, "measure"], env=environment, check=True)


def by_hand(name, tensors):
    """The same C calls in bare cffi, with no checks. Strides are worked out beforehand."""
    ffi = cffi.FFI()
    ffi.cdef(DECLARATIONS)
    lib = ffi.dlopen(str(HOME / "package/op_api/lib/libcust_opapi.so"))
    layouts = [(t.shape, t.strides, int(t.format), ffi.cast("void*", t.address)) for t in tensors]

    def create_tensors():
        return [
            lib.aclCreateTensor(shape, len(shape), 0, strides, 0, label, shape, len(shape), data)
            for shape, strides, label, data in layouts
        ]

    def finish(phase_two, size, executor, handles):
        assert not phase_two(ffi.NULL, size[0], executor[0], ffi.NULL)
        for handle in handles:
            lib.aclDestroyTensor(handle)

    def hardtanh_backward():
        gradient, input, out = handles = create_tensors()
        low = lib.aclCreateScalar(ffi.new("double*", -1.0), 11)
        high = lib.aclCreateScalar(ffi.new("double*", 1.0), 11)
        size, executor = ffi.new("uint64_t*"), ffi.new("void**")
        phase_one = lib.aclnnHardtanhBackwardGetWorkspaceSize
        assert not phase_one(gradient, input, low, high, out, size, executor)
        finish(lib.aclnnHardtanhBackward, size, executor, handles)
        lib.aclDestroyScalar(low)
        lib.aclDestroyScalar(high)

    def addbmm():
        input, batch1, batch2, out = handles = create_tensors()
        beta = lib.aclCreateScalar(ffi.new("double*", 1.0), 11)
        alpha = lib.aclCreateScalar(ffi.new("double*", 1.0), 11)
        size, executor = ffi.new("uint64_t*"), ffi.new("void**")
        phase_one = lib.aclnnAddbmmGetWorkspaceSize
        assert not phase_one(input, batch1, batch2, beta, alpha, out, 0, size, executor)
        finish(lib.aclnnAddbmm, size, executor, handles)
        lib.aclDestroyScalar(beta)
        lib.aclDestroyScalar(alpha)

    def reflection_pad3d_backward():
        gradient, input, out = handles = create_tensors()
        padding = lib.aclCreateIntArray(PADDING, 6)
        size, executor = ffi.new("uint64_t*"), ffi.new("void**")
        phase_one = lib.aclnnReflectionPad3dBackwardGetWorkspaceSize
        assert not phase_one(gradient, input, padding, out, size, executor)
        finish(lib.aclnnReflectionPad3dBackward, size, executor, handles)
        lib.aclDestroyIntArray(padding)

    return {f.__name__: f for f in (hardtanh_backward, addbmm, reflection_pad3d_backward)}[name]


def rivals(name, device):
    """Our typed call, our plan, bare cffi and torch_npu."""
    import torch

    import aclnn_py as aclnn

    *inputs, out = ours = [device.empty(shape, "float32") for shape in SHAPES[name]]
    *theirs, their_out = [torch.empty(shape, device="npu") for shape in SHAPES[name]]
    a, b, x, y = *inputs[:2], *theirs[:2]
    # The most direct entry that torch has for each.
    if name == "addbmm":
        c, z = inputs[2], theirs[2]
        plan = device.plan("aclnnAddbmm", a, b, c, 1.0, 1.0, out, 0)
        calls = lambda: aclnn.addbmm(a, b, c, out=out), lambda: torch.addbmm(x, y, z, out=their_out)
    elif name == "hardtanh_backward":
        plan = device.plan("aclnnHardtanhBackward", a, b, -1.0, 1.0, out)
        peer = torch.ops.aten.hardtanh_backward.grad_input._op
        calls = (
            lambda: aclnn.hardtanh_backward(a, b, -1.0, 1.0, out=out),
            lambda: peer(x, y, -1.0, 1.0, grad_input=their_out),
        )
    else:
        plan = device.plan("aclnnReflectionPad3dBackward", a, b, PADDING, out)
        peer = torch.ops.aten.reflection_pad3d_backward.grad_input._op
        calls = (
            lambda: aclnn.reflection_pad3d_backward(a, b, PADDING, out=out),
            lambda: peer(x, y, PADDING, grad_input=their_out),
        )
    assert plan.repeatable
    return calls[0], plan.run, by_hand(name, ours), calls[1]


def functions(device):
    """By name: a function of `functional` and the same through torch_npu."""
    import torch

    from aclnn_py import functional as F

    def both(*shape):
        return device.empty(shape, "float32"), torch.empty(shape, device="npu")

    (a, x), (b, y), (out, z) = (both(64, 64) for _ in range(3))
    (row, their_row), (wide, their_wide) = both(64), both(64, 128)
    return {
        "neg": (lambda: F.neg(a, out=out), lambda: torch.neg(x, out=z)),
        "add": (lambda: F.add(a, b, alpha=2, out=out), lambda: torch.add(x, y, alpha=2, out=z)),
        "inplace_add": (lambda: F.inplace_add(a, b), lambda: x.add_(y)),
        "mm": (lambda: F.mm(a, b, out=out), lambda: torch.mm(x, y, out=z)),
        "reduce_sum": (
            lambda: F.reduce_sum(a, [1], out=row),
            lambda: torch.sum(x, [1], out=their_row),
        ),
        "cat": (
            lambda: F.cat([a, b], 1, out=wide),
            lambda: torch.cat([x, y], 1, out=their_wide),
        ),
        "add, allocating": (lambda: F.add(a, b), lambda: torch.add(x, y)),
        "layer_norm, allocating": (
            lambda: F.layer_norm(a, [64], row, row),
            lambda: torch.native_layer_norm(x, [64], their_row, their_row, 1e-5),
        ),
    }


def main() -> None:
    import torch

    import aclnn_py as aclnn

    torch.npu.init()
    device = aclnn.Device(backend="library")
    for name in SHAPES:
        typed, planned, bare, torch_npu = race(*rivals(name, device))
        emit(Row("Typed call / bare cffi", name, typed, bare, limit=2))
        emit(Row("Typed call / torch_npu", name, typed, torch_npu, limit=1.3))
        emit(Row("plan.run() / torch_npu", name, planned, torch_npu, limit=0.3))
    for name, calls in functions(device).items():
        emit(Row("functional / torch_npu", name, *race(*calls), limit=2))


if __name__ == "__main__":
    main() if sys.argv[1:] == ["measure"] else rerun_on_do_nothing_library()
