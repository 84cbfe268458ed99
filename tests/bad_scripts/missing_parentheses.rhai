let law = exponential(5);
law.mean
