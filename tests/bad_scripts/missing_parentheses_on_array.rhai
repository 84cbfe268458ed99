let xs = [3, 8, 24];
xs.mean
