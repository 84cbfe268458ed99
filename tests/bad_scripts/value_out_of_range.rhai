let shape = 1 - 1.5;
weibull(shape, 10)
