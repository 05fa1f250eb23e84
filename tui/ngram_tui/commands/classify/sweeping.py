"""`sweep`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Literal, TypeVar

from typer import Option

from ngram_engine.classify.methods import UNITS
from ngram_engine.datasets import DEFAULTS, TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_tui.commands.classify.options import (
    Data,
    Test,
    beside_data,
    check_report,
    evaluation_fields,
)
from ngram_tui.commands.datasets.table_options import with_table_options
from ngram_tui.commands.options import Json, Scheduler, Seed
from ngram_tui.commands.output import note, progress_line, show, show_json

Number = TypeVar("Number", int, float)


@with_table_options
def sweep(
    data: Data,
    test: Test = None,
    orders: Annotated[
        str, Option("--orders", "-n", metavar="N,..", help="Default: 1-3 words, 1-5 characters.")
    ] = "",
    unit: Annotated[Literal["word", "character"] | None, Option(help="Default: both.")] = None,
    lams: Annotated[str, Option(metavar="LAM,..", help="Default: 0.1, 0.2 and so on to 1.")] = "",
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Write the ranking as CSV.")
    ] = None,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Show only the N best.")] = None,
    seed: Seed = 0,
    table: TableOptions = DEFAULTS,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Rank the textbook rule's settings on held-out training data, and test the best.

    \b
    Examples:
      ngram-tui sweep data/blogs -o sweep.csv
      ngram-tui sweep reviews.csv --unit character --orders 3,4,5,6 --lams 0.5,0.9
    """
    from ngram_engine.classify.evaluate.sweep import LAMS, Sweep
    from ngram_engine.datasets import load_dataset
    from ngram_engine.runtime.cluster import cluster

    ns, weights = _listed(orders, int, "--orders", "1,2,3"), _listed(lams, float, "--lams", "0.5,1")
    if output:
        check_report(output, data, test)
    with progress_line() as progress, cluster(scheduler) as workers:
        dataset = load_dataset(data, test, table, progress)
        job = Sweep(dataset, ns, [unit] if unit else UNITS, weights or LAMS, seed)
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
    if json:
        results = [
            asdict(setting) | {"accuracy": accuracy, "macro_f1": macro_f1}
            for setting, accuracy, macro_f1 in job.ranked[:top]
        ]
        tested = evaluation_fields(winner)
        best = results[0] | {f"test_{name}": tested[name] for name in ("accuracy", "baseline")}
        extra = {"held_out": job.held_out, "baseline": job.baseline, "notes": winner.notes}
        with beside_data(output):
            return show_json({"results": results, "best": best, **extra})
    from ngram_tui.views.classification import sweep_grid, sweep_summary

    with beside_data(output):
        return show(sweep_grid(job.ranked[:top]), sweep_summary(job, winner))


def _listed(text: str, kind: Callable[[str], Number], option: str, example: str) -> list[Number]:
    try:
        return [kind(field) for field in text.replace(",", " ").split()]
    except ValueError:
        raise NgramError(f"{option} takes numbers such as {example}, not {text!r}.") from None
