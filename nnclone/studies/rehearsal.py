"""Before any run: make sure that each setting can train, and can be compared fairly."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from nnclone.errors import NnWarning, notice, warn
from nnclone.network.network import Network, state_of
from nnclone.sequences import as_series
from nnclone.stream import private_stream, rand
from nnclone.studies.fingerprint import fingerprint
from nnclone.studies.networks import has_given_weights, is_designed
from nnclone.studies.runs import Study
from nnclone.studies.settings import Combination
from nnclone.toolbox.diagnosis import notice_unreachable_targets


def rehearse(study: Study, settings: list[Combination]) -> dict[str, Network]:
    """Return each setting's first network, untrained. Each notice about them is given once."""
    with _notices() as heard:
        networks = _first_networks(study, settings)
    t = as_series(study.samples.t[:, study.design.draw(1, 1).train], "t")
    out_of_reach = []
    for name, net in networks.items():
        with _notices() as reworded:  # its advice is for a script that calls train
            if not is_designed(net):
                notice_unreachable_targets(state_of(net), t)
        heard = [message for message in heard if message not in reworded]
        if reworded:
            out_of_reach.append(name)
    for message in dict.fromkeys(heard):
        warn(message)
    if out_of_reach:
        notice(
            f"The output function cannot reach the targets in: {'; '.join(out_of_reach)}. The "
            "error then stays large, however good the network is. Use purelin in the output layer, "
            "or let compare scale the targets. It does so unless you give your own builder or "
            "matlab_scaling=True."
        )
    return networks


@contextmanager
def _notices() -> Iterator[list[str]]:
    """Collect the texts of our notices, in a list that is filled at the end. Others pass."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", NnWarning)
        yield texts
    for warning in caught:
        if issubclass(warning.category, NnWarning):
            texts.append(str(warning.message))
        else:
            warnings.warn_explicit(
                warning.message, warning.category, warning.filename, warning.lineno
            )


def _first_networks(study: Study, settings: list[Combination]) -> dict[str, Network]:
    draw, x = study.design.draw(1, 1), study.samples.x
    networks: dict[str, Network] = {}
    first_to_make: dict[tuple[int, str], Combination] = {}
    for setting in settings:
        net, twin = study.network(setting, draw), study.network(setting, draw)
        made = fingerprint(net, x)
        if made != fingerprint(twin, x):
            raise ValueError(
                "build makes different networks under one seed, so runs could not be paired or "
                "repeated. Draw random numbers with nnclone's rand, rands or randn, not NumPy's."
            )
        other = first_to_make.setdefault((id(setting.builder), made), setting)
        # A design may meet its goal below both limits on its size.
        ignores_hidden = other.hidden != setting.hidden and not has_given_weights(net)
        if ignores_hidden or (other.transfer, other.spread) != (setting.transfer, setting.spread):
            raise ValueError(
                f"build makes the same network for {other.name!r} and {setting.name!r}. "
                "Let it use the hidden, transfer and spread that it is given."
            )
        if not is_designed(twin):
            twin.trainParam.epochs = 0
            study.train(twin, draw)  # what train refuses, it refuses now
        networks[setting.name] = net
    if study.class_weights is not None and all(map(is_designed, networks.values())):
        raise ValueError("Class weights have no effect, because a designed network is not trained.")
    with warnings.catch_warnings(action="ignore", category=NnWarning):  # they were given above
        for setting in {id(setting.builder): setting for setting in settings}.values():
            _check_seeds_matter(study, setting)
            if has_given_weights(networks[setting.name]):
                _check_samples_matter(study, setting, networks[setting.name])
    return networks


def _check_samples_matter(study: Study, setting: Combination, net: Network) -> None:
    """A design that ignores the samples it is given has probably seen the held-out ones."""
    draw = study.design.draw(1, 1)
    x, t = study.samples.take(draw.train)
    with private_stream(draw.weight_seed):
        mismatched = setting.network(x[:, ::-1], t)
    if len(draw.test) and fingerprint(mismatched, x) == fingerprint(net, x):
        raise ValueError(
            "build designs the same network whatever samples it is given, so it may have seen the "
            "held-out ones. Design the network inside build, from the x and t that it is given."
        )


def _check_seeds_matter(study: Study, setting: Combination) -> None:
    given = study.samples.take(study.design.draw(1, 1).train)
    next_numbers = []
    for seed in (1, 2):
        with private_stream(seed):
            setting.network(*given)
            next_numbers.append(rand())
    if next_numbers[0] == next_numbers[1]:
        raise ValueError(
            "build sets the seed itself, so all runs would start from the same weights. "
            "Remove its call of rng: compare seeds each run."
        )
