"""The best of a few starts of one setting."""

import math
import warnings

from nnclone.arrays import as_count
from nnclone.errors import NnWarning, notice
from nnclone.network.network import Network
from nnclone.studies.design import Draw
from nnclone.studies.measures import scores
from nnclone.studies.records import finished_network
from nnclone.studies.runs import DESIGNED, Study
from nnclone.studies.settings import Combination

RESTARTS = 5


def best_restart(study: Study, setting: Combination, draw: Draw, restarts: int) -> Network:
    """Train from several starting weights on one split. The held-out samples are not used."""
    study = study._replace(uses_all=True)
    networks = []
    with warnings.catch_warnings(action="ignore", category=NnWarning):
        for restart in range(as_count(restarts, "restarts", least=1)):
            start = draw._replace(weight_seed=draw.weight_seed + restart)
            networks.append(finished_network(study, setting, start))
            _, tr = networks[-1]
            if tr.stop == DESIGNED:
                return networks[-1]
        best = min(networks, key=lambda net: _validation_loss(study, net))
    net, tr = best
    if tr.num_epochs and not tr.best_epoch:
        remedy = "a lower lr" if "lr" in net.trainParam.fields() else "another trainer"
        notice(
            "The best restart never improved on its starting weights, so the network has learnt "
            f"nothing. Try {remedy}, or check that the inputs can predict the targets."
        )
    return best


def _validation_loss(study: Study, trained: Network) -> tuple[float, float]:
    """Rank by the study's measure, and then by mse. Without validation, training samples judge."""
    net, tr = trained
    x, t = study.samples.take(tr.valInd if len(tr.valInd) else tr.trainInd)
    try:
        found = scores(t, net(x), bool(study.samples.classes))
    except FloatingPointError:
        return math.inf, math.inf
    loss = study.measure.sign * found[study.measure.name]
    return (math.inf if math.isnan(loss) else loss), found["mse"]
