"""Before any run: make sure that each setting can train, and can be compared fairly."""

from nnclone.network.network import Network
from nnclone.stream import private_stream, rand
from nnclone.studies.fingerprint import fingerprint
from nnclone.studies.runs import Study
from nnclone.studies.settings import Combination


def rehearse(study: Study, settings: list[Combination]) -> dict[str, Network]:
    """Return each setting's first network, untrained."""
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
        if other.hidden != setting.hidden or other.transfer != setting.transfer:
            raise ValueError(
                f"build makes the same network for {other.name!r} and {setting.name!r}. "
                "Let it use the hidden and transfer that it is given."
            )
        twin.trainParam.epochs = 0
        study.train(twin, draw)  # what train refuses, it refuses now
        networks[setting.name] = net
    for setting in {id(setting.builder): setting for setting in settings}.values():
        _check_seeds_matter(study, setting)
    return networks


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
