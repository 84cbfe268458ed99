let twice = |x| 2 * x;
twice(4)
