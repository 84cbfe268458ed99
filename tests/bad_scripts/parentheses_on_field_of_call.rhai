fit([3, 8, 24], "exponential").loglik()
