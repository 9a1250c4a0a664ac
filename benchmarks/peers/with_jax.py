"""jaxopt's Levenberg-Marquardt and optax's gradient methods, compiled as whole loops."""

from typing import Any

import jax
import jax.numpy as jnp
import jaxopt
import numpy as np
import optax
from jax.flatten_util import ravel_pytree

from benchmarks.measuring import best_of, timed
from benchmarks.workloads import GRADIENT_EPOCHS, LEARNING_RATE, MOMENTUM, WORKLOADS

jax.config.update("jax_enable_x64", True)


def _forward(layers: Any, x: Any) -> Any:
    for weights, biases in layers[:-1]:
        x = jnp.tanh(x @ weights.T + biases)
    return x @ layers[-1][0].T + layers[-1][1]


def _loss(layers: Any, x: Any, t: Any) -> Any:
    return jnp.mean((_forward(layers, x) - t) ** 2)


def levenberg(name: str, mended: bool = True) -> dict[str, float]:
    """Seconds per iteration once compiled. One iteration is one trial step, accepted or not."""
    work = WORKLOADS[name]
    x, t = (jnp.asarray(array.T) for array in work.data())
    start, unravel = ravel_pytree(work.layers())

    def outputs(w: Any, x: Any) -> Any:
        return _forward(unravel(w), x)

    def jacobian(w: Any, x: Any, t: Any) -> Any:
        # Reverse mode per sample is far cheaper than the default, a forward pass per weight.
        return jax.vmap(jax.jacrev(outputs), (None, 0))(w, x).reshape(-1, w.size)

    solver = jaxopt.LevenbergMarquardt(
        lambda w, x, t: (outputs(w, x) - t).ravel(),
        maxiter=work.lm_epochs,
        tol=0,
        solver="cholesky",
        materialize_jac=True,
    )
    if mended:  # jaxopt 0.8.5 accepts jac_fun but forgets to store it
        solver._jac_fun = jacobian
    # The first state holds a Jacobian too, so it is made outside the timing.
    first = jax.block_until_ready(jax.jit(solver.init_state)(start, x, t))

    def run(w: Any, state: Any, x: Any, t: Any) -> Any:
        carry = solver.update(w, state, x, t)  # settles the types of the state
        return jax.lax.fori_loop(1, work.lm_epochs, lambda _, c: solver.update(*c, x, t), carry)

    compiled = jax.jit(run).lower(start, first, x, t).compile()
    seconds, step = best_of(lambda: jax.block_until_ready(compiled(start, first, x, t)))
    return {"seconds": seconds / work.lm_epochs, "loss": float(_loss(unravel(step.params), x, t))}


def cold(name: str, trainer: str) -> dict[str, float]:
    """Seconds to compile and run all epochs under `lax.scan`, and to run them alone."""
    work = WORKLOADS[name]
    x, t = (jnp.asarray(array.T) for array in work.data())
    start = work.layers()
    with_momentum = trainer == "traingdm"
    optimizer = (
        optax.sgd(LEARNING_RATE * (1 - MOMENTUM), MOMENTUM) if with_momentum else optax.rprop(0.07)
    )

    scales = np.ones(GRADIENT_EPOCHS)
    if with_momentum:
        scales[0] /= 1 - MOMENTUM  # traingdm starts at full speed, not from rest

    def run(layers: Any, x: Any, t: Any) -> Any:
        def epoch(carry: Any, scale: Any) -> Any:
            gradient = jax.tree.map(lambda g: scale * g, jax.grad(_loss)(carry[0], x, t))
            updates, state = optimizer.update(gradient, carry[1])
            return (optax.apply_updates(carry[0], updates), state), None

        carry, _ = jax.lax.scan(epoch, (layers, optimizer.init(layers)), scales)
        return _loss(carry[0], x, t)

    compiling, compiled = timed(lambda: jax.jit(run).lower(start, x, t).compile())
    running, loss = timed(lambda: float(compiled(start, x, t)))
    return {"seconds": compiling + running, "compiled": running, "loss": loss}
