"""The tables: what each one measures, and its targets."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any, NamedTuple

from benchmarks.measuring import isolated
from benchmarks.report import agreement, at_least, duration, table, verdict
from benchmarks.workloads import GRADIENT_EPOCHS, WORKLOADS

Row = dict[str, str]

# Geometric means over the fastest peer, without AVX-512 and with it.
TARGETS = {"lm": (5, 7), "gradient": (1.5, 2), "sim": (2, 2)}
LM_PEERS = {"torch-lm": "with_torch", "jaxopt": "with_jax", "pyrenn": "with_pyrenn"}
LARGEST_MATRIX = 500e6  # bytes; a peer that stores a larger one holds gigabytes in all
NOISE = 0.95  # two equal timings can differ by this ratio


class Plan(NamedTuple):
    """What the user asked for, and the kind of processor."""

    names: list[str]
    peers: bool
    one_thread: bool
    kind: str

    def measure(self, target: str, *arguments: str | int) -> Any:
        return isolated(target, *arguments, one_thread=self.one_thread)

    def target(self, job: str) -> float:
        return TARGETS[job][self.kind == "AVX-512"]

    @property
    def threads(self) -> str:
        return "One thread" if self.one_thread else "Each library's default threads"


def _mean_row(last: Row, ratios: list[float], target: float) -> Row:
    mean = at_least(geometric_mean(ratios), target)
    return dict.fromkeys(last, "") | {"workload": "geometric mean", "speed-up": mean}


def _label(name: str) -> str:
    work = WORKLOADS[name]
    return f"{name}: {'-'.join(map(str, work.sizes))}, {work.samples:,} samples"


def _lm_row(name: str, plan: Plan, ratios: list[float]) -> Row:
    work = WORKLOADS[name]
    ours = plan.measure("ours.per_epoch", name, "trainlm", work.lm_epochs)
    bayes = plan.measure("ours.per_epoch", name, "trainbr", work.lm_epochs)["seconds"]
    ratio = bayes / ours["seconds"]
    row = {
        "workload": _label(name),
        "epochs": str(work.lm_epochs),
        "trainlm": duration(ours["seconds"]),
        "trainbr": duration(bayes),
        "trainbr / trainlm": f"{ratio:.2f} (1.6: {verdict(ratio <= 1.6)})",
    }
    if not plan.peers:
        return row
    matrix = 8 * work.weight_count * max(work.errors, work.weight_count)  # J or J'J
    results = {}
    for peer, module in LM_PEERS.items():
        if peer != "torch-lm" and matrix > LARGEST_MATRIX:
            row[peer] = f"skipped: {matrix / 1e6:.0f} MB matrix"
            continue
        results[peer] = plan.measure(f"peers.{module}.levenberg", name)
        row[peer] = duration(results[peer]["seconds"])
    fastest = min(result["seconds"] for result in results.values())
    ratios.append(fastest / ours["seconds"])
    row["speed-up"] = at_least(ratios[-1], 1)
    row["with jaxopt as released"] = "the same"
    if "jaxopt" in results and results["jaxopt"]["seconds"] == fastest:
        released = results | {"jaxopt": plan.measure("peers.with_jax.levenberg", name, False)}
        seconds = min(result["seconds"] for result in released.values())
        row["with jaxopt as released"] = f"{seconds / ours['seconds']:.2f}x"
    row["loss"] = f"{ours['loss']:.3g}"
    row["loss difference"] = ", ".join(
        f"{peer} {agreement(ours['loss'], result['loss'])}"
        for peer, result in results.items()
        if peer != "jaxopt"
    )
    return row


def _lm_rows(plan: Plan) -> Iterator[Row]:
    ratios: list[float] = []
    for name in plan.names:
        yield (row := _lm_row(name, plan, ratios))
    if plan.peers:
        yield _mean_row(row, ratios, plan.target("lm"))


def lm(plan: Plan) -> None:
    table(
        "Levenberg-Marquardt, per epoch",
        f"{plan.threads}; targets are in brackets. Loss differences are relative. jaxopt has "
        "another damping rule, so its loss is not compared; its time is per trial step, once "
        "compiled, and with a faster Jacobian than the released version can be given.",
        _lm_rows(plan),
    )


def _shares(name: str, seconds: float) -> str:
    """Say how much of one pass over the samples the bare products and `exp` take."""
    parts = isolated("ours.unavoidable", name)
    return ", ".join(f"{part} {100 * time / seconds:.0f}%" for part, time in parts.items())


def _gradient_rows(trainer: str, plan: Plan) -> Iterator[Row]:
    ratios = []
    for name in plan.names:
        ours = plan.measure("ours.cold", name, trainer)
        row = {"workload": _label(name), trainer: duration(ours["seconds"])}
        if plan.one_thread:
            row["of which"] = _shares(name, ours["seconds"] / GRADIENT_EPOCHS)
        if plan.peers:
            optax = plan.measure("peers.with_jax.cold", name, trainer)
            scikit = plan.measure("peers.with_sklearn.cold", name)
            ratios.append(min(optax["seconds"], scikit["seconds"]) / ours["seconds"])
            row["optax"] = duration(optax["seconds"])
            row["scikit-learn"] = duration(scikit["seconds"])
            row["speed-up"] = at_least(ratios[-1], 1)
            row["optax once compiled"] = duration(optax["compiled"])
            row["loss"] = f"{ours['loss']:.3g}"
            if trainer == "traingdm":
                row["loss difference"] = f"optax {agreement(ours['loss'], optax['loss'])}"
                row["scikit-learn's loss"] = f"{scikit['loss']:.3g}"
            else:
                row["optax's loss"] = f"{optax['loss']:.3g}"
        yield row
    if plan.peers:
        yield _mean_row(row, ratios, plan.target("gradient"))


def gradient(plan: Plan) -> None:
    notes = {
        "traingdm": "Loss differences are relative. scikit-learn's momentum starts from rest, "
        "so its loss is near ours, not equal.",
        "trainrp": "optax has another variant of Rprop, so the losses differ. scikit-learn has "
        "none: its time is that of descent with momentum.",
    }
    for trainer, note in notes.items():
        table(
            f"{trainer}, {GRADIENT_EPOCHS:,} epochs from a cold call",
            f"{plan.threads}, in a new process, with compiling but without imports. {note}",
            _gradient_rows(trainer, plan),
        )


def _call_row(call: str, result: str, target: str, met: bool | None) -> Row:
    outcome = "not measured" if met is None else verdict(met)
    return {"call": call, "nnclone": result, "target": target, "outcome": outcome}


def _call_rows(plan: Plan) -> Iterator[Row]:
    ours = plan.measure("ours.simulation", "million")
    result, met = duration(ours["seconds"]), None
    if plan.peers:
        theirs = plan.measure("peers.with_sklearn.simulation")
        ratio = theirs["seconds"] / ours["seconds"]
        difference = agreement(ours["mean_square"], theirs["mean_square"], 1e-12)
        result += f", {ratio:.2f}x ({duration(theirs['seconds'])}; output difference {difference})"
        met = ratio >= plan.target("sim")
    if plan.one_thread:
        result += f"; {_shares('million', ours['seconds'])}"
    target = f"{plan.target('sim')}x scikit-learn"
    yield _call_row("sim, 8-20-1, a million samples", result, target, met)
    short = plan.measure("ours.short_calls")
    importing = min(isolated("startup.beyond_numpy", attempt) for attempt in range(5))
    for call, seconds, limit in [
        ("sim, 4-8-3, one sample", short["one"], 15e-6),
        ("setwb, sim of 100 samples", short["setwb"], 60e-6),
        ("assign IW, LW and b from reshape, sim of 100 samples", short["assign"], 60e-6),
        ("newff(minmax(x), ...), one epoch, sim, on 100 iris samples", short["old"], 1e-3),
        ("newff(x, t, 8), one epoch, sim, on iris", short["new"], 1e-3),
        ("import nnclone, beyond NumPy", importing, 60e-3),
    ]:
        yield _call_row(call, duration(seconds), duration(limit), seconds <= limit)
    peak = plan.measure("ours.training_memory")
    result, met = ("", None) if peak is None else (f"{peak:.0f} MB", peak < 500)
    yield _call_row("process memory, trainlm, 8-20-1, a million samples", result, "500 MB", met)


def calls(plan: Plan) -> None:
    table("Single calls", f"{plan.threads}, the best of several timings.", _call_rows(plan))


def _thread_rows(names: list[str]) -> Iterator[Row]:
    for name in names:
        one = isolated("ours.by_threads", name)
        default = isolated("ours.by_threads", name, one_thread=False)
        for call in one:
            target = 1.5 if name in ("W4", "W6") and call != "sim" else NOISE
            yield {
                "workload": name,
                "call": call,
                "one thread": duration(one[call]),
                "default threads": duration(default[call]),
                "gain": at_least(one[call] / default[call], target),
            }


def threads(plan: Plan) -> None:
    note = f"Training is per epoch. A gain of {NOISE}x counts as no slower, to allow for noise."
    table("Default threads against one", note, _thread_rows(plan.names))


def _scaling_rows(module: str) -> Iterator[Row]:
    for name, (small, large) in isolated(f"{module}.measure_all").items():
        yield {
            "job": name,
            "time": duration(small["seconds"]),
            "time at 10x": duration(large["seconds"]),
            "time growth": f"{large['seconds'] / small['seconds']:.1f}x",
            "MB": f"{small['megabytes']:.2f}",
            "MB at 10x": f"{large['megabytes']:.2f}",
            "memory growth": f"{large['megabytes'] / small['megabytes']:.1f}x",
        }


def scaling(plan: Plan) -> None:
    table(
        "Ten times the size",
        "One thread; training is per epoch. What grows is the 1,000 samples, rows or inputs, the "
        "100 plotted epochs, or compare's 2 seeds. Memory is the call's peak by tracemalloc, which "
        "sees Python and NumPy but not what other compiled libraries allocate.",
        _scaling_rows("scaling"),
    )


def features(plan: Plan) -> None:
    table(
        "The other features, at ten times the size",
        "One thread. What grows is the 1,000 samples, rows, steps or loop passes. A command runs "
        "in this process, so the start of Python is left out.",
        _scaling_rows("features"),
    )


SECTIONS = {
    section.__name__: section for section in (lm, gradient, calls, threads, scaling, features)
}
