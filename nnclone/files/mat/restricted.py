"""Saved networks that simulate, but whose training or initialisation we would get wrong."""

from nnclone.network.network import Network
from nnclone.network.settings import Setting

Place = tuple[int, int]  # a layer and its source
_WAY_OUT = "Make a new network of these sizes, and give it the weights: setwb(new, getwb(net))."


class RestrictedNetwork(Network):
    """A network with frozen weights, or with another initialisation than Nguyen-Widrow."""

    _frozen: frozenset[Place]
    _init_functions: dict[int | Place | None, str]  # the network's (None), layers' and weights'

    def _restrict(self, frozen: frozenset[Place], functions: dict[int | Place | None, str]) -> None:
        self._frozen, self._init_functions = frozen, functions
        if not frozen:
            return
        obstacle = (
            "The saved network has frozen weights (learn = false), and nnclone trains all. "
            + _WAY_OUT
        )
        # `train` needs every setting, and no property replaces this one.
        self._settings["frozen"] = Setting("frozen", "", None, None, obstacle)
        for place in frozen:
            rule = self._learning_rule(place)
            self._learning[place] = {"learn": rule._replace(obstacle=obstacle)}

    def _draw_weights(self) -> None:
        if self._init_functions:
            names = ", ".join(sorted({name or "none" for name in self._init_functions.values()}))
            raise ValueError(
                f"The saved network's initFcn is {names}, and nnclone has only initnw. "
                "Use revert(net), or make a new network."
            )
        super()._draw_weights()
