nodes <- 60
