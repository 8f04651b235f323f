"""The results as JUnit XML: a suite for each device, and a test for each case."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from aclnn_py.tools.output import printable
from aclnn_py.tools.selftest.model import STATUS_ALONE, Outcome, Results, Trial

_ERRORS = (Outcome.CRASH, Outcome.HANG, Outcome.ERROR, Outcome.NO_LIBRARY)


def as_junit(results: Results) -> bytes:
    survey = results.survey
    root = Element("testsuites", name="aclnn-py selftest", time=f"{results.seconds:.3f}")
    for target, trials in results.trials.items():
        label = f"emulated {target}" if target.emulated else str(target)
        suite = _add(root, "testsuite", name=label)
        properties = _add(suite, "properties")
        facts = {"backend": survey.backend, "emulated": str(survey.emulated).lower()}
        for name, value in facts.items():
            _add(properties, "property", name=name, value=value)
        for trial in trials:
            _add_trial(suite, label, trial)
    _add_the_rest(root, results)
    for element in (*root, root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _add_trial(suite: Element, label: str, trial: Trial) -> None:
    outcome, detail = trial.verdict
    test = _add(suite, "testcase", classname=f"{label}.{trial.case.op}", name=trial.title)
    test.set("time", f"{trial.seconds:.4f}")
    if outcome.group == "passed":
        if outcome in STATUS_ALONE:
            _add(test, "system-out").text = f"values not judged: {outcome.words}"
        return
    tag = "error" if outcome in _ERRORS else "failure" if outcome.group == "failed" else "skipped"
    message = f"{outcome.words}: {detail}" if detail else outcome.words
    element = _add(test, tag, message=message, type=outcome.value)
    if trial.replay:
        element.text = printable(f"{detail}\nReplay: {trial.replay}")


def _add_the_rest(root: Element, results: Results) -> None:
    """What belongs to no device's cases must show too, or a broken run would look green."""
    rows = [("error", "run", problem) for problem in results.problems]
    if results.interrupted:
        rows.append(("error", "run", "interrupted"))
    rows += [("skipped", name, "no samples and no reference") for name in results.without_samples]
    rows += [("skipped", each.place, each.reason) for each in results.unusable]
    if results.for_other_chips:
        rows.append(("skipped", "cases for another chip", str(results.for_other_chips)))
    if rows:
        suite = _add(root, "testsuite", name="selftest")
        for tag, name, message in rows:
            _add(_add(suite, "testcase", classname="selftest", name=name), tag, message=message)


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    # XML cannot hold control characters, even escaped.
    return SubElement(parent, tag, {name: printable(text) for name, text in attributes.items()})
