"""Find out whether each chip would take a call, without the chip and without the memory."""

import aclnn_py as aclnn
from aclnn_py import TensorSpec

# A float16 convolution of a 2 GB batch, whose weight gradient is wanted in float32.
activations = TensorSpec((4096, 64, 64, 64), "float16")
weight = TensorSpec((64, 64, 3, 3), "float16")

for soc in ("910B", "950"):
    try:
        aclnn.Device(backend="emulator", soc=soc).check(
            "aclnnConvolutionBackward",
            gradOutput=activations,
            input=activations,
            weight=weight,
            biasSizes=None,
            stride=[1, 1],
            padding=[1, 1],
            dilation=[1, 1],
            transposed=False,
            outputPadding=[0, 0],
            groups=1,
            outputMask=[False, True, False],
            cubeMathType=aclnn.KEEP_DTYPE,
            gradInput=None,
            gradWeight=TensorSpec(weight.shape, "float32"),
            gradBias=None,
        )
        print(f"{soc}: accepted")
    except aclnn.AclError as error:
        print(f"{soc}: {error}")
