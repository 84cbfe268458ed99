# the mean
mean([1, 2])
