let law = weibull(0.5, hours(10);
