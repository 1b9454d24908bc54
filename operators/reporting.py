"""Turns errors, findings and warnings into an operator's reports."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar

import bpy

from ..momentum_addon.common.findings import Finding, MomentumError

Op = TypeVar("Op", bound=bpy.types.Operator)
Execute = Callable[[Op, bpy.types.Context], set[str]]
Invoke = Callable[[Op, bpy.types.Context, bpy.types.Event], set[str]]


def reports_errors(execute: Execute[Op]) -> Execute[Op]:
    """Shows a `MomentumError` as the operator's error, and cancels."""

    @wraps(execute)
    def guarded(self: Op, context: bpy.types.Context) -> set[str]:
        return _or_cancel(self, lambda: execute(self, context))

    return guarded


def invoke_reports_errors(invoke: Invoke[Op]) -> Invoke[Op]:
    """Does for `invoke` what `reports_errors` does. Blender checks each method's argument count."""

    @wraps(invoke)
    def guarded(self: Op, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return _or_cancel(self, lambda: invoke(self, context, event))

    return guarded


def _or_cancel(operator: bpy.types.Operator, call: Callable[[], set[str]]) -> set[str]:
    try:
        return call()
    except MomentumError as error:
        operator.report({"ERROR"}, str(error))
        return {"CANCELLED"}


def report_findings(operator: bpy.types.Operator, findings: Iterable[Finding]) -> None:
    """Reports a track's findings. It was built, so even its errors are only warnings."""
    for finding in reversed(list(findings)):  # the status bar shows only the last
        operator.report({"INFO" if finding.severity == "info" else "WARNING"}, finding.message)


def report_warnings(operator: bpy.types.Operator, warnings: Iterable[str]) -> None:
    for warning in warnings:
        operator.report({"WARNING"}, warning)
