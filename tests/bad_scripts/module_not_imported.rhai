seti::clusters()
