"""Cases as they stand in files."""

import json


def tensor(*shape, dtype="float32", **more):
    return {"shape": list(shape), "dtype": dtype, "format": "ND", **more}


def hardtanh_case(like=None, **fields):
    like = like or tensor(2, 3)
    bounds = {"min": {"value": -1.0, "dtype": "float32"}, "max": {"value": 1.0, "dtype": "float32"}}
    args = {"gradOutput": like, "self": like, **bounds, "out": like} | fields.pop("args", {})
    case = {"op": "aclnnHardtanhBackward", "soc": "Ascend910B2", "args": args}
    return case | {"status": 0, "values": True} | fields


def write_cases(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
