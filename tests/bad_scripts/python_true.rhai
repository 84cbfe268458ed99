durations([3], [True])
