if vector([1, 2]) > 1 { print("some") }
