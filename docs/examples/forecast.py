"""Forecast the sunspot numbers up to eleven years ahead, beside three simpler methods."""

import numpy as np

from nnclone import *

years, spots = sunspot_dataset()
T = con2seq(spots)
known = 251  # the years from 1700 to 1950; no network trains on the later ones
starts = np.arange(known, len(T) - 10)  # the first year of each forecast
positions = starts[:, None] + np.arange(11)


def forecasts(net: Network) -> list[np.ndarray]:
    """Train with an open loop. Then close it, and forecast eleven years from each start."""
    net.divideFcn = ""
    [Xs, Xi, Ai, Ts] = preparets(net, [], [], T[:known])
    netc = closeloop(train(net, Xs, Ts, Xi, Ai))
    results = []
    for start in starts:
        [Xc, Xic, Aic, _] = preparets(netc, [], [], T[start - 12 : start + 11])
        results.append(cell2mat(netc(Xc, Xic, Aic))[0])
    return results


methods = {
    "Network": forecasts(narnet(range(1, 13), 4, "open", "trainbr")),
    "Linear model": forecasts(narnet(range(1, 13), [])),
    "Last known year": spots[0, starts - 1, None],
    "Eleven years before": spots[0, positions - 11],
}
for name, values in methods.items():
    errors = np.sqrt(np.mean((spots[0, positions] - np.array(values)) ** 2, axis=0))
    for ahead in (1, 2, 5, 11):
        print(f"{name}, {ahead} ahead: {errors[ahead - 1]:.1f}")
