"""Training by learning rules: the stepper that `adapt` shares, and the trainers built on it."""
