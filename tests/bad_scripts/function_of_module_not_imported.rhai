power_of_two()
