"""`sweep`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import ngram_engine as engine
from ngram_engine.runtime import SCHEDULER
from ngram_tui.commands.classify.reports import beside_data, check_report, evaluation_fields
from ngram_tui.commands.output import note, progress_line, show, show_json
from ngram_tui.usages.classify import BEST_TRIALS, sweep_of
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.values import Values

if TYPE_CHECKING:
    from ngram_engine.classify import Evaluation, Sweep


def sweep(values: Values) -> None:
    """Rank the textbook rule's settings on held-out training data, and test the best.

    \b
    Examples:
      ngram-tui sweep data/blogs -o sweep.csv
      ngram-tui sweep reviews.csv --unit character --orders 3,4,5,6 --lams 0.5,0.9
    """
    from ngram_tui.views.classification import sweep_grid, sweep_summary

    output, top = values[OUTPUT], values[BEST_TRIALS]
    check_report(output, values)
    with progress_line() as progress, engine.cluster(values[SCHEDULER]) as workers:
        job = sweep_of(values, values["unit"], progress)
        try:
            list(job.run(workers, progress))
        except KeyboardInterrupt:
            if job.trials:
                note(f"Stopped after {len(job.trials)} of {len(job.settings)} settings.")
                note(f"The best so far is {job.ranked[0].setting}.")
            raise
        if output:
            job.write_csv(output)
        winner = job.test_winner(progress)
    with beside_data(output):
        if values[JSON]:
            show_json(_fields(job, winner, top))
        else:
            show(sweep_grid(job.ranked[:top]), sweep_summary(job, winner))


def _fields(job: "Sweep", winner: "Evaluation", top: int | None) -> dict[str, Any]:
    results = [
        asdict(setting) | {"accuracy": accuracy, "macro_f1": macro_f1}
        for setting, accuracy, macro_f1 in job.ranked[:top]
    ]
    tested = evaluation_fields(winner)
    best = results[0] | {f"test_{name}": tested[name] for name in ("accuracy", "baseline")}
    extra = {"held_out": job.held_out, "baseline": job.baseline, "notes": winner.notes}
    return {"results": results, "best": best, **extra}
