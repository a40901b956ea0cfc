"""The Python entry points, beside the command line."""

import statistics
import timeit
from collections.abc import Callable
from functools import partial

import lncfast
from inputs import Inputs
from timing import LNCFAST, measure, print_table


def seconds(call: Callable[[], object], repeats: int = 3, number: int = 1) -> float:
    return statistics.median(timeit.repeat(call, repeat=repeats, number=number)) / number


def entry_points(inputs: Inputs) -> None:
    path = inputs.million()
    strings = lncfast.read_records(path)["sequence"].tolist()
    command = measure([*LNCFAST, "predict", path, "-o", inputs.work / "first.tsv"], 5).wall
    large = {
        "`predict(path)`": lambda: lncfast.predict(path),
        "`predict(path)`, every column as an array": lambda: dict(lncfast.predict(path)),
        "`predict(path).to_pandas()`": lambda: lncfast.predict(path).to_pandas(),
        "`iter_predict(path)`": lambda: sum(len(t.label) for t in lncfast.iter_predict(path)),
        "`predict(strings)`": lambda: lncfast.predict(strings),
        "`features(path).matrix`": lambda: lncfast.features(path).matrix,
        "`SequenceFeatures().fit_transform(strings)`": (
            lambda: lncfast.SequenceFeatures().fit_transform(strings)
        ),
    }
    timings = {name: seconds(call, 5) for name, call in large.items()}
    print_table(
        ["A million transcripts", "Seconds", "Over `lncfast predict`"],
        [[name, taken, taken / command] for name, taken in timings.items()],
    )

    near_2_kb = [string for string in strings[:20_000] if 1900 < len(string) < 2100][:200]
    short = [string[:100] for string in near_2_kb]
    small = {
        "`predict`, 2 kb": (lncfast.predict, near_2_kb),
        "`predict(...).label[0]`, 2 kb": (lambda s: lncfast.predict(s).label[0], near_2_kb),
        "`features`, 2 kb": (lncfast.features, near_2_kb),
        "`spectrum`, 2 kb": (lncfast.spectrum, near_2_kb),
        "`explain`, 2 kb": (lncfast.explain, near_2_kb),
        "`fold`, 100 nt": (lncfast.fold, short),
        "`graph_properties`, 100 nt": (lncfast.graph_properties, short),
        "`classify`, 100 nt": (lncfast.classify, short),
    }

    def each(function: Callable[[str], object], sequences: list[str]) -> None:
        for sequence in sequences:
            function(sequence)

    print_table(
        ["One string", "Microseconds"],
        [[name, 1e6 * seconds(partial(each, *run)) / len(run[1])] for name, run in small.items()],
    )
