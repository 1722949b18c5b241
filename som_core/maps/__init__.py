"""Self-organizing maps on arrays: grid, schedules, starts, kernels and the estimator."""
