"""The fields of a measurement, as types. docs/measurement-format.md says what each field means.

`npm run probe` generates this file from the Zod schemas in src/recording/schema/. Edit those, not this.
An optional field may be None while the probe runs: drop_unknown_fields() removes it before it is saved.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import Required


class Device(TypedDict, total=False):
    name: Required[str]
    capability: str | None
    driver: str | None
    powerLimitW: float | None


class WorkloadInfo(TypedDict, total=False):
    name: Required[str]
    size: float | None
    flops: float | None
    items: float | None
    fingerprint: str | None
    inputFingerprint: str | None


StepBorder = Literal["optimizer", "loop", "line"]


class SourceLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None


class Script(TypedDict, total=False):
    border: Required[StepBorder]
    step: SourceLine | None
    ranks: int | None
    collectiveShare: float | None


class Samples(TypedDict, total=False):
    submitMs: Required[list[float]]
    eventMs: Required[list[float]]
    wallMs: Required[list[float]]
    gpuMs: list[float] | None
    freeMs: list[float] | None


class EmptyCall(TypedDict, total=False):
    eventMs: Required[float]
    wallMs: Required[float]


class Software(TypedDict, total=False):
    cuda: str | None
    cudnn: str | None
    torch: str | None
    tf32Matmul: bool | None
    tf32Cudnn: bool | None


class Batch(TypedDict, total=False):
    calls: int | None
    eventMs: Required[float]
    wallMs: float | None


class Phases(TypedDict, total=False):
    setupMs: float | None
    uploadMs: float | None
    readbackMs: float | None


OutputCheck = Literal["matches", "close", "differs", "unstable", "none"]
NotFinite = Literal["nan", "infinity"]


class Output(TypedDict, total=False):
    check: Required[OutputCheck]
    sha256: str | None
    hashesAll: bool | None
    notFinite: NotFinite | None


class Kernels(TypedDict, total=False):
    count: Required[float]
    sumMs: Required[float]
    waitMs: float | None


class Telemetry(TypedDict, total=False):
    atMs: Required[list[float]]
    smClockMHz: list[float | None] | None
    memoryClockMHz: list[float | None] | None
    powerW: list[float | None] | None
    loadPercent: list[float | None] | None
    memoryUsedMiB: list[float | None] | None
    slowdownMask: list[float | None] | None


CacheState = Literal["warm", "cold"]


class Conditions(TypedDict, total=False):
    launchBlocking: bool | None
    profiled: bool | None
    afterProfiler: bool | None
    otherProcesses: int | None
    cache: CacheState | None


LeftOutReason = Literal[
    "launch-blocking", "profiled", "missed-work", "no-time", "failed", "held", "sync", "full-queue"
]


class GpuAlone(TypedDict, total=False):
    emptyMs: float | None
    leftOut: LeftOutReason | None


class Memory(TypedDict, total=False):
    callMiB: Required[float]
    peakMiB: float | None
    freeMiB: float | None


class Peaks(TypedDict, total=False):
    halfTflops: float | None
    tf32Tflops: float | None
    fp32Tflops: float | None
    fp64Tflops: float | None
    gbPerSecond: float | None


class Autograd(TypedDict, total=False):
    graph: bool | None
    backward: bool | None
    training: bool | None


FusableOptimizer = Literal["Adam", "AdamW", "SGD", "Adagrad"]


class Execution(TypedDict, total=False):
    compiled: bool | None
    graphed: bool | None
    anomalyMode: bool | None
    cudnnBenchmark: bool | None
    shapesChange: bool | None
    recompiles: int | None
    hitRecompileLimit: bool | None
    jitsAnew: bool | None
    fusableOptimizer: FusableOptimizer | None
    staticCacheCompiles: bool | None
    takesLogitsToKeep: bool | None
    startsWorkers: bool | None
    hasTriton: bool | None
    arrays: str | None


class SyncSite(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    inside: str | None
    call: str | None
    count: Required[int]
    waitMs: Required[float]


CpuActivity = Literal[
    "loader", "loader-workers", "dynamo", "triton", "triton-autotune", "jax", "optimizer", "gc"
]


class ModelCalls(TypedDict, total=False):
    name: Required[str]
    calls: Required[int]
    batch: int | None


class OperatorCalls(TypedDict, total=False):
    name: Required[str]
    calls: Required[int]


class SavedLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    cpuMs: Required[float]
    otherMs: float | None
    cpuTensorMs: float | None
    gpuMs: float | None
    kernels: int | None
    waits: int | None
    uploads: int | None
    readbacks: int | None
    runs: int | None
    loop: Literal["independent", "sequential"] | None
    inside: str | None
    under: CpuActivity | None
    model: ModelCalls | None
    repeats: OperatorCalls | None
    callers: list[int] | None
    loops: list[int] | None


class LineTotals(TypedDict, total=False):
    cpuMs: Required[float]
    otherMs: float | None
    cpuTensorMs: float | None
    gpuMs: float | None
    kernels: int | None
    waits: int | None
    uploads: int | None
    readbacks: int | None


class TracedCall(TypedDict, total=False):
    lines: Required[list[SavedLine]]
    rest: Required[LineTotals]


class LineChange(TypedDict, total=False):
    atUs: Required[float]
    line: int | None


class LineCosts(TypedDict, total=False):
    usual: TracedCall | None
    slow: TracedCall | None
    order: list[LineChange] | None
    leftOut: Literal["debugger"] | None


class CpuLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    share: Required[float]
    inside: str | None
    under: str | None
    callers: list[SourceLine] | None


class CpuLines(TypedDict, total=False):
    usual: list[CpuLine] | None
    slow: list[CpuLine] | None


class OutputDifference(TypedDict, total=False):
    sameShape: Required[bool]
    absolute: float | None
    relative: float | None
    scale: Literal["own"] | None
    weights: float | None


class Pair(TypedDict, total=False):
    id: Required[str]
    side: Required[Literal["before", "after"]]
    outputs: OutputDifference | None
    switches: list[str] | None


FailureCode = Literal[
    "raised",
    "could-not-start",
    "changes-result-type",
    "overwrites-result",
    "out-of-memory",
    "crashed",
    "timed-out",
    "drops-cpu-work",
]


class TrialFailure(TypedDict, total=False):
    code: Required[FailureCode]
    errorType: str | None
    status: int | None
    seconds: float | None


TunedCure = Literal["channels-last", "tf32", "graph", "reduce-overhead", "compile", "bf16", "fp16", "no-grad"]


class TrialMemory(TypedDict, total=False):
    before: Required[float]
    after: Required[float]


class TrialPair(TypedDict, total=False):
    failure: TrialFailure | None
    failed: str | None
    beforeMs: list[float] | None
    afterMs: list[float] | None
    outputs: OutputDifference | None
    checked: Literal["calls", "seeded", "steps"] | None


class Trial(TypedDict, total=False):
    failure: TrialFailure | None
    failed: str | None
    beforeMs: list[float] | None
    afterMs: list[float] | None
    outputs: OutputDifference | None
    checked: Literal["calls", "seeded", "steps"] | None
    cures: Required[list[TunedCure]]
    name: Required[str]
    skipped: str | None
    lines: list[str] | None
    reusable: bool | None
    setupSeconds: float | None
    memoryMiB: TrialMemory | None
    again: TrialPair | None


WorkKind = Literal["kernel", "upload", "readback", "copy", "fill"]


class WorkTotal(TypedDict, total=False):
    kind: Required[WorkKind]
    name: Required[str]
    symbol: str | None
    count: Required[int]
    sumUs: Required[float]
    bytes: int | None


Phase = Literal["copy", "forward", "backward", "optimizer"]


class OperatorRow(TypedDict, total=False):
    name: str | None
    phase: Phase | None
    total: Required[int]
    count: Required[int]
    sumUs: Required[float]
    shapes: list[list[float]] | None
    types: list[str] | None
    args: list[str] | None
    calls: int | None
    layer: str | None
    line: int | None


class LayerTotal(TypedDict, total=False):
    name: Required[str]
    count: Required[int]
    sumUs: Required[float]
    recomputedUs: float | None
    weightsUs: float | None


class WorkColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None
    total: Required[list[int]]
    operator: list[int | None] | None
    stream: Required[list[int]]
    launchUs: Required[list[float | None]]


class SpanColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None


WaitKind = Literal["readback", "upload", "pageable-copy", "allocator", "sync"]


class WaitColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None
    kind: Required[list[WaitKind]]


class Timeline(TypedDict, total=False):
    returnUs: Required[float]
    busyUs: Required[float]
    totals: Required[list[WorkTotal]]
    operators: list[OperatorRow] | None
    layers: list[LayerTotal] | None
    work: Required[WorkColumns]
    launches: Required[SpanColumns]
    waits: Required[WaitColumns]


class Measurement(TypedDict, total=False):
    version: Required[Literal[1]]
    source: Required[Literal["torch", "driver"]]
    measuredAt: Required[str]
    recordingId: str | None
    device: Required[Device]
    workload: Required[WorkloadInfo]
    script: Script
    warmupRuns: int | None
    firstCallMs: float | None
    samples: Required[Samples]
    emptyCall: EmptyCall
    software: Software
    batch: Batch
    phases: Phases
    output: Output
    kernels: Kernels
    telemetry: Telemetry
    conditions: Conditions
    gpuAlone: GpuAlone
    memory: Memory
    peaks: Peaks
    autograd: Autograd
    execution: Execution
    syncs: list[SyncSite]
    lineCosts: LineCosts
    cpuLines: CpuLines
    pair: Pair
    trials: list[Trial]
    timeline: Timeline


class PartialMeasurement(TypedDict, total=False):
    version: Literal[1] | None
    source: Literal["torch", "driver"] | None
    measuredAt: str | None
    recordingId: str | None
    device: Device
    workload: WorkloadInfo
    script: Script
    warmupRuns: int | None
    firstCallMs: float | None
    samples: Samples
    emptyCall: EmptyCall
    software: Software
    batch: Batch
    phases: Phases
    output: Output
    kernels: Kernels
    telemetry: Telemetry
    conditions: Conditions
    gpuAlone: GpuAlone
    memory: Memory
    peaks: Peaks
    autograd: Autograd
    execution: Execution
    syncs: list[SyncSite]
    lineCosts: LineCosts
    cpuLines: CpuLines
    pair: Pair
    trials: list[Trial]
    timeline: Timeline
