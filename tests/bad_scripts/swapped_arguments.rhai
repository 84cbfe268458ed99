fit("weibull", [3, 8, 24])
