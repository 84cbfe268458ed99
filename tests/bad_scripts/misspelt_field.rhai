let fitted = fit([3, 8, 24], "exponential");
fitted.parms
