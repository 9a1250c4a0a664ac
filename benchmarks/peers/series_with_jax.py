"""Training through a loop in JAX: the series is one `lax.scan`, and all epochs are compiled."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.flatten_util import ravel_pytree

from benchmarks.measuring import best_of, timed
from benchmarks.series_workloads import LOOPS, plant
from benchmarks.workloads import LEARNING_RATE, MOMENTUM, MU

jax.config.update("jax_enable_x64", True)


def _problem(name: str, steps: int) -> tuple[Callable[..., Any], Any, tuple[Any, Any]]:
    """Return the function that gives the errors, the first weights, and the data."""
    loop, (x, t) = LOOPS[name], plant(steps)
    taps = np.vstack([np.pad(x, ((0, 0), (delay, 0)))[:, :steps] for delay in loop.input_delays])
    start, unravel = ravel_pytree(loop.weights())

    def errors(flat: Any, taps: Any, t: Any) -> Any:
        w = unravel(flat)

        def step(state: Any, drive: Any) -> Any:
            hidden = jnp.tanh(drive + w.loop @ state)
            newest = w.output @ hidden + w.output_bias if loop.reads_output else hidden
            return jnp.concatenate([newest, state[: len(newest)]]), newest

        _, series = jax.lax.scan(step, jnp.zeros(w.loop.shape[1]), taps @ w.inputs.T + w.bias)
        y = series if loop.reads_output else series @ w.output.T + w.output_bias
        return y[:, 0] - t

    return errors, start, (jnp.asarray(taps.T), jnp.asarray(t[0]))


def levenberg(name: str, steps: int, epochs: int) -> dict[str, float]:
    """Seconds per epoch once compiled, by trainlm's rule, with a forward-mode Jacobian."""
    errors, start, data = _problem(name, steps)

    def run(first: Any, *data: Any) -> Any:
        def epoch(_: Any, carry: Any) -> Any:
            w, e, mu = carry
            jacobian = jax.jacfwd(errors)(w, *data)
            matrix, slope = jacobian.T @ jacobian / steps, jacobian.T @ e / steps

            def trial(last: Any) -> Any:
                mu = last[2] * 10
                factor = jax.scipy.linalg.cho_factor(matrix + mu * jnp.eye(len(w)))
                moved = w - jax.scipy.linalg.cho_solve(factor, slope)
                return moved, errors(moved, *data), mu

            def is_no_better(last: Any) -> Any:
                return ~(last[1] @ last[1] < e @ e) & (last[2] < 1e10)

            moved, moved_errors, mu = jax.lax.while_loop(is_no_better, trial, (w, e, mu / 10))
            return moved, moved_errors, mu / 10

        _, e, _ = jax.lax.fori_loop(0, epochs, epoch, (first, errors(first, *data), MU))
        return jnp.mean(e**2)

    compiled = jax.jit(run).lower(start, *data).compile()
    seconds, loss = best_of(lambda: float(compiled(start, *data)))
    return {"seconds": seconds / epochs, "loss": loss}


def momentum(name: str, steps: int, epochs: int) -> dict[str, float]:
    """Seconds to compile and run all epochs of traingdm's rule, and to run them alone."""
    errors, start, data = _problem(name, steps)
    optimizer = optax.sgd(LEARNING_RATE * (1 - MOMENTUM), MOMENTUM)
    scales = np.ones(epochs)
    scales[0] /= 1 - MOMENTUM  # traingdm starts at full speed, not from rest

    def run(first: Any, *data: Any) -> Any:
        def loss(w: Any) -> Any:
            return jnp.mean(errors(w, *data) ** 2)

        def epoch(carry: Any, scale: Any) -> Any:
            updates, state = optimizer.update(scale * jax.grad(loss)(carry[0]), carry[1])
            return (carry[0] + updates, state), None

        (w, _), _ = jax.lax.scan(epoch, (first, optimizer.init(first)), scales)
        return loss(w)

    compiling, compiled = timed(lambda: jax.jit(run).lower(start, *data).compile())
    running, last = timed(lambda: float(compiled(start, *data)))
    return {"seconds": compiling + running, "compiled": running, "loss": last}
