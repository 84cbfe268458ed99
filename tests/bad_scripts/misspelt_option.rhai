exponential(5).sample(10, #{ sede: 1 })
