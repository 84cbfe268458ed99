let law = weibul(0.5, hours(10));
