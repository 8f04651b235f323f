"""Keep data on the device: plan a call once, run it on a stream, and time it with events."""

import numpy as np

import aclnn_py as aclnn

device = aclnn.Device()
total = device.tensor(np.zeros((128, 128), np.float32))
left = device.tensor(np.full((4, 128, 64), 0.5, np.float32))
right = left.transpose(0, 2, 1)

with device.plan("aclnnInplaceAddbmm", total, left, right, 1, 1, aclnn.KEEP_DTYPE) as plan:
    with device.stream() as stream:
        start = stream.record()
        for _ in range(10):
            plan.run()
        end = stream.record()
    print(f"10 runs took {start.elapsed_time(end):.2f} ms on {device}")

assert (total.numpy() == 10 * 4 * 64 * 0.25).all()
device.close()
