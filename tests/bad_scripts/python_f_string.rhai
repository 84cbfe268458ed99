print(f"{x} hosts");
