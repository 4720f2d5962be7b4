"""Learns a list scheduler's priority from labels, and compares it on programs left out.

usage: learn_to_schedule.py instances/corpus

It needs XGBoost, and fails unless the model misses the optimum less often than DHASY.
"""

import sys
from collections.abc import Callable, Iterable

import numpy as np
import xgboost
from numpy.typing import NDArray

import supersched
from supersched import Block, Environment

MACHINE = "realistic-2"
LEFT_OUT = {"lua", "kissfft"}
LARGEST = 60  # Larger blocks are few, and would give most of the decisions.
WORK = 20_000  # A limit on work, unlike one on time, makes every run the same.

Policy = Callable[[Environment], int | None]
Decision = tuple[NDArray[np.float64], list[bool | None]]  # A row and a label for each choice.


def collect(blocks: Iterable[Block], policy: Policy) -> list[Decision]:
    """Follows the policy, and keeps each decision that has both a right and a wrong choice."""
    decisions = []
    for block in blocks:
        env = Environment(block, MACHINE)
        while not env.done:
            if len(env.ready) > 1:
                labels = env.labels(work_limit=WORK)
                if set(labels) == {True, False}:
                    decisions.append((env.features(), labels))
            env.step(policy(env))
    return decisions


def expert(env: Environment) -> int | None:
    """Takes the first optimal instruction, and so never sees what follows a mistake."""
    for instruction in env.ready:
        if env.label(instruction, work_limit=WORK):
            return instruction
    return None if env.label(None, work_limit=WORK) else env.suggest("dhasy")


def fit(decisions: list[Decision]) -> Policy:
    """A scheduler needs only the best of each ready list, so the model ranks within a decision."""
    data = xgboost.DMatrix(
        np.concatenate([rows for rows, _ in decisions]),
        label=np.concatenate([np.array(labels, dtype=float) for _, labels in decisions]),
        group=[len(labels) for _, labels in decisions],
    )
    settings = {"objective": "rank:pairwise", "max_depth": 6, "eta": 0.2, "nthread": 1}
    model = xgboost.train(settings, data, num_boost_round=100)

    def policy(env: Environment) -> int:
        ready = env.ready
        if len(ready) == 1:
            return ready[0]
        return ready[int(model.inplace_predict(env.features()).argmax())]

    return policy


def main(corpus: str) -> None:
    blocks = list(supersched.read_blocks(corpus))
    # Every second block is enough, and halves the time.
    training = [b for b in blocks if b.group not in LEFT_OUT and b.size <= LARGEST][::2]
    left_out = [b for b in blocks if b.group in LEFT_OUT]

    decisions = collect(training, expert)
    imitation = fit(decisions)
    # DAgger: label the states into which the model's own mistakes lead, and learn from those too.
    decisions += collect(training, imitation)
    dagger = fit(decisions)

    heuristics: dict[str, Policy | str] = {
        "dagger": dagger,
        "imitation": imitation,
        "dhasy": "dhasy",
    }
    scores = supersched.compare(left_out, MACHINE, heuristics, work_limit=WORK).scores
    print(f"{len(decisions)} decisions from {len(training)} blocks; {len(left_out)} left out")
    for name in heuristics:
        score = scores[name]
        print(f"{name:10}{score.non_optimal:5} misses, {score.mean_percent:.3f}% above optimal")
    if scores["dagger"].non_optimal >= scores["dhasy"].non_optimal:
        sys.exit("The model does not beat DHASY.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
