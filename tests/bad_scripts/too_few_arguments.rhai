weibull(0.5)
