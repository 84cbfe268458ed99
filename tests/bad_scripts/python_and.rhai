if 1 < 2 and 2 < 3 { print("yes") }
