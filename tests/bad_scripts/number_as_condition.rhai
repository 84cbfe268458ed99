let failures = 3;
if failures { print("some") }
