"""Holds a call on torch_npu's device, and its gradients, to the same call on the CPU."""

import copy

import torch


def _flattened(results):
    return [results] if torch.is_tensor(results) else [t for r in results for t in _flattened(r)]


def assert_alike(call, *inputs, module=None, tolerance=1e-5):
    """`call` gets the module, if there is one, and then the inputs."""
    found = []
    for device in ("cpu", "npu"):
        modules = [] if module is None else [copy.deepcopy(module).to(device)]
        leaves = [each.detach().to(device).requires_grad_() for each in inputs]
        results = _flattened(call(*modules, *leaves))
        results = [torch.view_as_real(each) if each.is_complex() else each for each in results]
        sum(result.sin().sum() for result in results).backward()
        leaves += [parameter for each in modules for parameter in each.parameters()]
        found.append([each.cpu() for each in (*results, *(leaf.grad for leaf in leaves))])
    torch.testing.assert_close(found[1], found[0], rtol=10 * tolerance, atol=tolerance)
