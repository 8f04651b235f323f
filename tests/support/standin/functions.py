"""Calls functions on their samples where the operators only echo their arguments."""

import aclnn_py as aclnn
from aclnn_py.operators.kit.registry import find_operator
from support.function_samples import call_without_outputs, each, uploaded, valid_samples
from support.standin.inside import last_launch, live_objects


def without_addresses(echo):
    if not isinstance(echo, list):
        return echo
    return echo[:-1] if echo[:1] == ["tensor"] else list(map(without_addresses, echo))


def as_received(echo, outputs):
    return [without_addresses(v) if at - 1 in outputs else v for at, v in enumerate(echo)]


def verify_functions(device, names, samples_of_each):
    """C gets what a raw call with the same outputs sends, the first time and by the shortcut."""
    count = 0
    for name in names:
        record = find_operator(name)
        outputs = [at for at, role in enumerate(record.roles) if role == "out"]
        samples = valid_samples(name, device)
        for case in samples[:: max(len(samples) // samples_of_each, 1)]:
            arguments, echoes = uploaded(device, case), []
            for _ in range(2):
                with device:
                    results = call_without_outputs(name, arguments)
                echoes.append(as_received(last_launch(), outputs))
            for output in record.names_of("out"):
                ours = each(
                    lambda r: r if isinstance(r, aclnn.Tensor) else device.tensor(r),
                    results[output],
                )
                if ours is not None and arguments.get(output) is not None:
                    assert each(lambda t: t.shape, ours) == each(
                        lambda t: t.shape, arguments[output]
                    )
                arguments[output] = ours
            device.call(name, **arguments)
            raw = as_received(last_launch(), outputs)
            # Where this has NULL, the function has filled in a default or an unused output.
            wanted = [
                ours if theirs is None else theirs
                for ours, theirs in zip(echoes[0], raw, strict=True)
            ]
            assert echoes == [wanted, wanted], (name, case.seed, echoes, raw)
            count += 1
    assert live_objects() == 0
    return count
