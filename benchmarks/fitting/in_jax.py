"""EWA in JAX, for the two rivals. Import it before anything else uses JAX."""

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def natural(links):
    """From log λ and the log-odds of φ, δ and κ, along the last axis."""
    return jnp.concatenate([jnp.exp(links[..., :1]), jax.nn.sigmoid(links[..., 1:])], axis=-1)


def log_likelihood(values, chosen, payoffs):
    """Of one subject. `chosen` [rounds, actions] is 1 at each choice. The lowest payoff is 0."""
    sensitivity, retention, imagination, cumulation = values

    def step(state, reward):
        attractions, experience = state
        after = retention * (1 - cumulation) * experience + 1
        return ((retention * experience * attractions + reward) / after, after), attractions

    # Only the recursion is in the loop: all the softmaxes are one array operation.
    rewards = (imagination + (1 - imagination) * chosen) * payoffs
    _, attractions = jax.lax.scan(step, (jnp.zeros(chosen.shape[1]), jnp.ones(())), rewards)
    return (chosen * jax.nn.log_softmax(sensitivity * attractions)).sum()
