[2 * x for x in [1, 2]]
