"""The parts of torch_npu that need more than aclnn operators: each works, or says why not."""

import csv

import pytest
import torch
import torch_npu

import aclnn_py as aclnn


def compiled(**options):
    return lambda x: torch.compile(lambda values: values + 1, **options)(x)


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda x: torch_npu._npu_reshape_and_cache(*[x] * 5), "libatb.*npu_scatter_pa_kv_cache"),
        (lambda x: __import__("torchair").CompilerConfig(), "torchair.*not emulated.*npugraphs"),
        (compiled(backend="npu"), "torchair.*not emulated.*npugraphs"),
        (compiled(), "Inductor.*not emulated.*npugraphs"),
        (lambda x: torch_npu.npu_mm_all_reduce_base(x, x, "group"), "fuse a collective.*two parts"),
        (lambda x: torch.npu.set_device_limit(0, 4, 8), "a limit on the cores is not emulated"),
    ],
)
def test_what_is_left_out_says_so(use, words):
    with pytest.raises(Exception, match=words):
        use(torch.ones(2, 2, dtype=torch.float16).npu())


@pytest.mark.filterwarnings("always:.*profiler")
@pytest.mark.parametrize("activities", [["CPU"], ["CPU", "NPU"]])
def test_the_profiler_records_the_cpus_side(activities, tmp_path, recwarn):
    profiler, x = torch_npu.profiler, torch.ones(3).npu()
    with profiler.profile(
        activities=[getattr(profiler.ProfilerActivity, name) for name in activities],
        on_trace_ready=profiler.tensorboard_trace_handler(str(tmp_path)),
    ):
        x.sqrt()
    (table,) = tmp_path.rglob("operator_details.csv")
    assert "aten::sqrt" in [row["Name"] for row in csv.DictReader(table.read_text().splitlines())]
    told = any("only the CPU's" in str(warning.message) for warning in recwarn)
    assert told == ("NPU" in activities)


@pytest.mark.parametrize("reduce", ["sum", "amax"])
def test_scatter_reduce_takes_the_route_of_the_release_that_is_reported(reduce):
    x, index, source = torch.ones(2, 3), torch.tensor([[0, 1, 0]] * 2), torch.rand(2, 3) * 3
    expected, out = x.scatter_reduce(0, index, source, reduce), torch.empty(2, 3).npu()
    ours = x.npu(), 0, index.npu(), source.npu(), reduce
    torch.testing.assert_close(torch.scatter_reduce(*ours, out=out).cpu(), expected)
    torch.testing.assert_close(torch.Tensor.scatter_reduce_(*ours).cpu(), expected)


def test_the_binding_still_calls_an_operator_that_is_not_exported():
    device = aclnn.Device()
    x, index = torch.ones(3).npu(), torch.zeros(3, dtype=torch.int64).npu()
    out = torch.empty_like(x)
    device.call("aclnnScatterReduce", x, 0, index, x, 1, True, out)
    assert out.tolist() == [4, 1, 1]
