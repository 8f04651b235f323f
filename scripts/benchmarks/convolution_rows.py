"""The layers on which the convolution kernels are timed, all from real networks."""

from typing import NamedTuple


class ConvolutionRow(NamedTuple):
    """Stride, padding, dilation and output padding are the same on every axis."""

    name: str
    input: tuple[int, ...]
    weight: tuple[int, ...]
    stride: int = 1
    padding: int = 0
    dilation: int = 1
    groups: int = 1
    transposed: bool = False
    output_padding: int = 0

    @property
    def is_depthwise(self) -> bool:
        return self.groups > 1 and self.weight[1] == 1


class ConvTbcRow(NamedTuple):
    name: str
    input: tuple[int, int, int]
    weight: tuple[int, int, int]
    pad: int


CONVOLUTION_ROWS = [
    ConvolutionRow("ResNet-50 stem, 7x7", (8, 3, 224, 224), (64, 3, 7, 7), stride=2, padding=3),
    ConvolutionRow("ResNet-50 1x1, 56x56", (8, 256, 56, 56), (64, 256, 1, 1)),
    ConvolutionRow("ResNet-50 1x1, 7x7", (8, 2048, 7, 7), (512, 2048, 1, 1)),
    ConvolutionRow("ResNet-50 3x3, 56x56", (8, 64, 56, 56), (64, 64, 3, 3), padding=1),
    ConvolutionRow("ResNet-50 3x3, 14x14", (8, 256, 14, 14), (256, 256, 3, 3), padding=1),
    ConvolutionRow("ResNet-50 3x3, 7x7", (8, 512, 7, 7), (512, 512, 3, 3), padding=1),
    ConvolutionRow("ResNet-50 strided 3x3", (8, 128, 56, 56), (128, 128, 3, 3), 2, 1),
    ConvolutionRow("ResNet-50 strided 1x1", (8, 256, 56, 56), (512, 256, 1, 1), stride=2),
    ConvolutionRow("MobileNetV2 depthwise, 56x56", (8, 144, 56, 56), (144, 1, 3, 3), 1, 1, 1, 144),
    ConvolutionRow("MobileNetV2 depthwise, 14x14", (8, 576, 14, 14), (576, 1, 3, 3), 1, 1, 1, 576),
    ConvolutionRow("MobileNetV2 strided depthwise", (8, 144, 56, 56), (144, 1, 3, 3), 2, 1, 1, 144),
    ConvolutionRow("ResNeXt-50 grouped", (8, 256, 28, 28), (256, 8, 3, 3), padding=1, groups=32),
    ConvolutionRow("DeepLab dilated", (2, 256, 33, 33), (256, 256, 3, 3), padding=2, dilation=2),
    ConvolutionRow("DCGAN transposed", (8, 256, 16, 16), (256, 128, 4, 4), 2, 1, transposed=True),
    ConvolutionRow("wav2vec 2.0 1-D", (2, 512, 800), (512, 512, 3), stride=2),
    ConvolutionRow("3D U-Net 3x3x3", (1, 32, 16, 32, 32), (32, 32, 3, 3, 3), padding=1),
    ConvolutionRow("Inception-v3 3x3, 35x35", (6, 96, 35, 35), (96, 96, 3, 3), padding=1),
    ConvolutionRow("Inception-v3 5x5, 35x35", (6, 48, 35, 35), (64, 48, 5, 5), padding=2),
    ConvolutionRow("EfficientNet-B3 1x1, 19x19", (6, 816, 19, 19), (136, 816, 1, 1)),
]

CONV_TBC_ROWS = [
    ConvTbcRow("ConvS2S encoder", (64, 16, 256), (3, 256, 512), 1),
    ConvTbcRow("long sequence", (1024, 8, 64), (5, 64, 64), 2),
]
