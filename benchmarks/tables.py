"""Markdown tables of measurements."""

import math

from results import PLAIT, Measurement, Mode, Outcome, by_row, furthest, tool_names

Runs = list[Measurement]
NOTHING = "-"


def ratio(slower: float, quicker: float, bound: str = "") -> str:
    """Two significant digits, rounded so that a bound (`>` or `<`) stays true."""
    value = max(slower, 0.001) / max(quicker, 0.001)
    exponent = math.floor(math.log10(value)) - 1
    digits = value / 10**exponent
    whole = {">": math.floor(digits), "<": math.ceil(digits), "": round(digits)}[bound]
    return f"{bound} {whole * 10**exponent:,.{max(0, -exponent)}f}×".strip()


def reach(runs: Runs) -> str:
    """How far a tool got, and what stopped it unless that was the budget."""
    if any(run.outcome == Outcome.UNSUPPORTED for run in runs):
        return Outcome.UNSUPPORTED
    best = furthest(runs)
    failure = next((run for run in runs if not run.succeeded), None)
    parts = []
    if best:
        top = "+" if best.n == best.largest else ""
        parts.append(f"{best.n:,}{top} ({best.cpu_s:.2f} s)")
    if failure and (not best or failure.outcome != Outcome.OVER_BUDGET):
        parts.append(f"{failure.outcome} at {failure.n:,}")
    return ", ".join(parts) or NOTHING


def speed_against_best_peer(tools: dict[str, Runs]) -> str:
    peer = furthest(run for tool, runs in tools.items() if tool != PLAIT for run in runs)
    if not peer:
        return NOTHING
    for run in tools.get(PLAIT, []):
        if run.n == peer.n and run.succeeded:
            return f"{ratio(peer.cpu_s, run.cpu_s)} at {peer.n:,}"
        if run.n <= peer.n and run.outcome == Outcome.OVER_BUDGET:
            return f"{ratio(peer.cpu_s, run.cpu_s, '<')} at {peer.n:,}"
    return NOTHING


def past_budget(peer_runs: Runs, plait_runs: Runs) -> list[str]:
    """The N at which a peer ran out of budget, plait's time there, and the bound on the ratio."""
    stopped = next((run for run in peer_runs if run.outcome == Outcome.OVER_BUDGET), None)
    if not stopped:
        return [f"none: {reach(peer_runs)}", NOTHING, NOTHING]
    ours = next((run for run in plait_runs if run.n == stopped.n), None)
    if not ours or not ours.succeeded:
        return [f"{stopped.n:,}", ours.outcome if ours else NOTHING, NOTHING]
    return [f"{stopped.n:,}", f"{ours.cpu_s:.2f} s", ratio(stopped.budget_s, ours.cpu_s, ">")]


def markdown(header: list[str], lines: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (header, *lines))
    return "\n".join([head, "|---" * len(header) + "|", *body])


def reach_table(measurements: Runs) -> str:
    names = tool_names(measurements)
    compared = len(names) > 1
    lines = []
    for row, tools in by_row(measurements).items():
        target = next(iter(tools.values()))[0].target
        lines.append([f"`{row}`", f"{target:,}", *(reach(tools.get(name, [])) for name in names),
                      *([speed_against_best_peer(tools)] if compared else [])])
    return markdown(["Row", "Target", *names, *(["Speed-up"] if compared else [])], lines)


def minute_table(measurements: Runs) -> str:
    lines = [[f"`{row}`", peer, *past_budget(runs, tools.get(PLAIT, []))]
             for row, tools in by_row(measurements).items()
             for peer, runs in tools.items() if peer != PLAIT]
    return markdown(["Row", "Peer", "N", "plait", "Speed-up"], lines)


def caption(measurements: Runs) -> str:
    first = measurements[0]
    budget = f"{first.budget_s:g} s of CPU"
    subject = {
        Mode.CLIMB: f"The largest N verified in {budget}",
        Mode.AT_TARGET: f"Proofs at the target size in {budget}",
        Mode.BUGS: f"Seeded bugs found at the target size in {budget}",
        Mode.MINUTE: f"The first N at which a peer needs over {budget}, and plait's time there",
    }[first.mode]
    versions = {run.tool: run.version for run in measurements}
    tools = ", ".join(f"{name} {versions[name]}" for name in tool_names(measurements))
    text = f"{subject}, under {first.model.upper()} ({tools}).\n`+` marks a row's largest size."
    if first.mode != Mode.MINUTE and len(versions) > 1:
        text += " The speed-up is the best peer's time over plait's, at that peer's largest N."
    return text


def table(measurements: Runs) -> str:
    """The captioned table that suits the mode in which the measurements were taken."""
    body = minute_table if measurements[0].mode == Mode.MINUTE else reach_table
    return f"{caption(measurements)}\n\n{body(measurements)}"
