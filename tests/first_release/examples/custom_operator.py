"""Give your own kernel a NumPy twin, so that code which calls it runs on a machine with no NPU."""

import numpy as np

import aclnn_py as aclnn

DECLARATION = """
aclnnStatus aclnnSoftShrinkRowsGetWorkspaceSize(const aclTensor* x, double lambda, aclTensor* out,
                                                uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSoftShrinkRows(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);
"""


def check(x, threshold, out):
    if len(x.shape) != 2 or out.shape != x.shape:
        raise ValueError(f"x is {x.shape} and out is {out.shape}; both must be one 2-D shape")


@aclnn.emulator.register("aclnnSoftShrinkRows", declaration=DECLARATION, check=check)
def soft_shrink_rows(x, threshold, out):
    norms = np.linalg.norm(x, axis=1, keepdims=True)
    out[...] = x * np.maximum(1 - threshold / norms, 0)


# On a chip, the same call reaches the real kernel in ASCEND_CUSTOM_OPP_PATH.
device = aclnn.Device(backend="emulator")
x = device.tensor(np.array([[3, 4], [0.3, 0.4]], np.float32))
out = device.empty(x.shape, x.dtype)
device.ops.aclnnSoftShrinkRows(x, lambda_=2.5, out=out)
print(out.numpy())
assert out.numpy().tolist() == [[1.5, 2], [0, 0]]
