"""The few graph operators that torch_npu sends everyday calls to. They are a second ABI."""
