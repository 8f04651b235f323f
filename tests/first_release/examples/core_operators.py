"""Run the six core operators, and compare each result with plain NumPy loops in float64."""

import argparse
import sys

import numpy as np

import aclnn_py as aclnn

# Of the largest expected value. Float32 sums of this length stay far below it.
LIMIT = 1e-5
generator = np.random.default_rng(0)


def random(*shape):
    return generator.standard_normal(shape).astype(np.float32)


def addbmm():
    bias, left, right = random(4, 6), random(3, 4, 5), random(3, 5, 6)
    expected = 0.5 * bias + 2 * sum(a.astype(float) @ b for a, b in zip(left, right, strict=True))
    yield "aclnnAddbmm", "out", aclnn.addbmm(bias, left, right, beta=0.5, alpha=2), expected
    aclnn.addbmm_(bias, left, right, beta=0.5, alpha=2)
    yield "aclnnInplaceAddbmm", "input", bias, expected


def convolution_backward():
    gradient, x, weight = random(2, 4, 3, 3), random(2, 3, 7, 7), random(4, 3, 3, 3)
    results = aclnn.convolution_backward(gradient, x, weight, stride=2)
    grad_input, grad_weight = np.zeros(x.shape), np.zeros(weight.shape)
    for n, channel, row, column in np.ndindex(gradient.shape):
        window = np.s_[n, :, 2 * row : 2 * row + 3, 2 * column : 2 * column + 3]
        grad_input[window] += gradient[n, channel, row, column] * weight[channel].astype(float)
        grad_weight[channel] += gradient[n, channel, row, column] * x[window].astype(float)
    expected = grad_input, grad_weight, gradient.sum((0, 2, 3), float)
    for row in zip(results._fields, results, expected, strict=True):
        yield "aclnnConvolutionBackward", *row


def conv_tbc_backward():
    gradient, x, weight = random(6, 2, 5), random(8, 2, 4), random(3, 4, 5)
    results = aclnn.conv_tbc_backward(gradient, x, weight, random(5))
    grad_input, grad_weight = np.zeros(x.shape), np.zeros(weight.shape)
    for time, tap in np.ndindex(6, 3):
        grad_input[time + tap] += gradient[time].astype(float) @ weight[tap].T
        grad_weight[tap] += x[time + tap].T.astype(float) @ gradient[time]
    expected = grad_input, grad_weight, gradient.sum((0, 1), float)
    for row in zip(results._fields, results, expected, strict=True):
        yield "aclnnConvTbcBackward", *row


def hardtanh_backward():
    gradient, x = random(32), random(32)
    expected = [g if -1 < value < 1 else 0.0 for g, value in zip(gradient, x, strict=True)]
    yield "aclnnHardtanhBackward", "out", aclnn.hardtanh_backward(gradient, x), np.array(expected)


def reflection_pad3d_backward():
    gradient, x = random(2, 5, 6, 7), random(2, 3, 4, 5)
    depths, rows, columns = (np.pad(np.arange(size), 1, "reflect") for size in x.shape[1:])
    expected = np.zeros(x.shape)
    for d, h, w in np.ndindex(gradient.shape[1:]):
        expected[:, depths[d], rows[h], columns[w]] += gradient[:, d, h, w]
    result = aclnn.reflection_pad3d_backward(gradient, x, 1)
    yield "aclnnReflectionPad3dBackward", "out", result, expected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", help="auto, npu, emulator or library")
    parser.add_argument("--soc", help="the chip to emulate: 910B or 950")
    options = parser.parse_args()
    try:
        device = aclnn.Device(backend=options.backend, soc=options.soc)
    except (ValueError, aclnn.BackendError) as error:
        sys.exit(str(error))

    print(f"Device: {device.soc}, {'EMULATED on the CPU' if device.emulated else 'a real NPU'}")
    print(f"Reason: {device.reason}\n")
    print(f"{'Operator':30}{'Result':13}{'Shape':15}Relative error")
    checks = (
        addbmm,
        convolution_backward,
        conv_tbc_backward,
        hardtanh_backward,
        reflection_pad3d_backward,
    )
    wrong = 0
    with device:
        for check in checks:
            for operator, name, result, expected in check():
                error = np.abs(result - expected).max() / np.abs(expected).max()
                verdict = "ok" if error <= LIMIT else "WRONG"
                wrong += verdict != "ok"
                print(f"{operator:30}{name:13}{result.shape!s:15}{error:.1e}  {verdict}")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
