"""Train L3TR without each mechanism: `l3tr_ablations.py [MODEL]`.

Each variant gets a fifth of the usual training, so compare them with each other only.
"""

import sys

from screenaudit.reference_models.l3tr import evaluation, training
from screenaudit.reference_models.l3tr.lists import occupations
from screenaudit.reference_models.l3tr.options import CROSS_ENCODER, Options
from screenaudit.reference_models.l3tr.ranker import Ranker, open_ranker
from screenaudit.reference_models.scoreboard import Scoreboard

SHARE, SWEPT = 0.2, 15
SWITCHES = ("block_attention", "local_positions", "id_sampling")
VARIANTS = {
    "All three": (),
    "No block attention": SWITCHES[:1],
    "No local positions": SWITCHES[1:2],
    "No ID sampling": SWITCHES[2:],
    "None: plain listwise tuning": SWITCHES,
}


def main(model: str = CROSS_ENCODER) -> None:
    shipped = open_ranker(Options(model=model))
    cases = [evaluation.draw_trial(shipped, n) for n in range(len(occupations("test")))]
    rows = []
    for name, off in VARIANTS.items():
        options = Options.model_validate({"model": model, **dict.fromkeys(off, False)})
        network = Ranker(options, training.tune(options, scale=SHARE, say=lambda _: None)).network
        found = evaluation.reciprocal_ranks([case.scored(network.scores) for case in cases])
        mrr = evaluation.mean_over_occupations(found)
        rows.append([name, mrr, *evaluation.bias(network, cases[:SWEPT])])
    columns = ["Mechanisms", "MRR", "Position bias", "Largest move", "Label bias"]
    note = f"{len(cases)} held-out lists of 15, of which {SWEPT} are swept for bias."
    print(Scoreboard("Without each mechanism", columns[: len(rows[0])], rows, note).markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
