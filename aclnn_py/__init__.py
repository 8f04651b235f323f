"""Call Huawei Ascend NPU operators from Python, on a chip or on the CPU emulator."""

__version__ = "0.1.0"
