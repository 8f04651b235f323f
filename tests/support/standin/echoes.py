"""Sends made-up arguments to echoing operators, and compares what C received with them."""

import keyword
import random
import struct

import numpy as np

import aclnn_py as aclnn
from support.standin.inside import last_launch, last_plan, live_objects
from support.standin.operators import split_parameters

# CANN's numbers, written out so that the package's own tables are under test too.
DTYPES = {"float32": 0, "float16": 1, "int8": 2, "int32": 3, "int64": 9, "float64": 11, "bool": 12}
NCHW, ND, NCL = 0, 2, 47
INTEGERS = {"int": np.int32, "int32_t": np.int32, "int8_t": np.int8, "int64_t": np.int64}


class Arguments:
    """Each method gives a value to send, and the echo that must come back."""

    def __init__(self, device, seed=0):
        self.device = device
        self.random = random.Random(seed)

    def make(self, ctype):
        if ctype.endswith("*") and self.random.random() < 0.1:
            return None, None
        if ctype in (*INTEGERS, "uint64_t"):
            return self.integer(INTEGERS.get(ctype, np.uint64))
        return {
            "aclTensor*": self.tensor,
            "aclScalar*": self.scalar,
            "aclTensorList*": lambda: self.sequence("tensors", self.tensor),
            "aclScalarList*": lambda: self.sequence("scalars", self.scalar),
            "aclIntArray*": lambda: self.sequence("ints", self.integer),
            "aclFloatArray*": lambda: self.sequence("floats", self.single),
            "aclBoolArray*": lambda: self.sequence("bools", self.boolean),
            "aclDataType": lambda: self.random.choice(list(DTYPES.items())),
            "char*": self.string,
            "bool": self.boolean,
            "float": self.single,
            "double": self.double,
        }[ctype]()

    def integer(self, dtype=np.int64):
        low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        value = self.random.choice([low, high, self.random.randint(low, high)])
        return value, value

    def boolean(self):
        value = self.random.random() < 0.5
        return value, int(value)

    def double(self):
        value = self.random.uniform(-1e6, 1e6)
        return value, value

    def single(self):
        value = self.double()[0]
        return value, struct.unpack("f", struct.pack("f", value))[0]

    def string(self):
        value = self.random.choice(["", "BSH", "mean", 'a "b"\n', "布局"])
        return value, ["string", value.encode().hex()]

    def scalar(self):
        value = self.double()[0]
        sent, dtype, packed = self.random.choice(
            [
                (value, 11, struct.pack("d", value)),
                (int(value), 9, struct.pack("q", int(value))),
                (True, 12, b"\1"),
                (complex(value, 2), 17, struct.pack("dd", value, 2)),
                (aclnn.Scalar(1.5, "float16"), 1, struct.pack("e", 1.5)),
            ]
        )
        return sent, ["scalar", dtype, packed.ljust(16, b"\0").hex()]

    def tensor(self):
        dtype = self.random.choice(list(DTYPES))
        base = self.device.empty((2, 3, 4, 5), dtype)
        view, layout, shape, strides, offset = self.random.choice(
            [
                (base, NCHW, [2, 3, 4, 5], [60, 20, 5, 1], 0),
                (base[1, :, 1:, ::2], NCL, [3, 3, 3], [20, 5, 2], 65),
                (base[0, 2].transpose(1, 0), ND, [5, 4], [1, 5], 40),
                (base[1, 2, 3, 4], ND, [], [], 119),
            ]
        )
        dims = [["dims", *shape], ["dims", *strides], offset, Storage(120)]
        return view, ["tensor", DTYPES[dtype], layout, *dims, base.address]

    def sequence(self, kind, make_item):
        items = [make_item() for _ in range(self.random.randint(0, 3))]
        return [sent for sent, _ in items], [kind, *(echo for _, echo in items)]


class Storage:
    """Equal to any storage shape with this many elements."""

    def __init__(self, elements):
        self.elements = elements

    def __eq__(self, dims):
        return np.prod(dims[1:]) == self.elements


def verify_echoes(device, library, operators, rounds=1):
    """Call each operator by `check`, `call` and `plan`, with fresh arguments each time."""
    arguments = Arguments(device)
    verified = 0

    def make(name):
        parameters = split_parameters(operators[name])
        made = [arguments.make(ctype) for ctype, _ in parameters]
        keys = [key + "_" * keyword.iskeyword(key) for _, key in parameters]
        sent = dict(zip(keys, (value for value, _ in made), strict=True))
        return sent, [f"{library}:{name}", *(echo for _, echo in made)]

    for name in [*operators] * rounds:
        before = last_launch()
        sent, expected = make(name)
        device.check(name, **sent)
        assert (last_plan(), last_launch()) == (expected, before), (last_plan(), expected)

        sent, expected = make(name)
        device.call(name, *sent.values())
        assert last_launch() == expected, (last_launch(), expected)

        sent, expected = make(name)
        with device.plan(name, **sent) as plan:
            plan.run()
            plan.run()
        assert last_launch() == expected, (last_launch(), expected)
        assert live_objects() == 0, name
        verified += 1
    return verified
