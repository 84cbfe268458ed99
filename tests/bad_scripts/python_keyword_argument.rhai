exponential(5).sample(10, seed = 1)
