"""Presenting what the core returns."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar

import bpy

from ..momentum_addon.common.findings import Finding, MomentumError

Op = TypeVar("Op", bound=bpy.types.Operator)
Execute = Callable[[Op, bpy.types.Context], set[str]]


def reports_errors(execute: Execute[Op]) -> Execute[Op]:
    """Shows a `MomentumError` as the operator's error, and cancels."""

    @wraps(execute)
    def guarded(self: Op, context: bpy.types.Context) -> set[str]:
        try:
            return execute(self, context)
        except MomentumError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    return guarded


def report_findings(operator: bpy.types.Operator, findings: Iterable[Finding]) -> None:
    """Reports a track's findings. It was built, so even its errors are only warnings."""
    for finding in reversed(list(findings)):  # the status bar shows only the last
        operator.report({"INFO" if finding.severity == "info" else "WARNING"}, finding.message)


def report_warnings(operator: bpy.types.Operator, warnings: Iterable[str]) -> None:
    for warning in warnings:
        operator.report({"WARNING"}, warning)
