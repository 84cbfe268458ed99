# Prints the seconds that one fit takes, and its location and scale. Takes a file and a family.
library(survival)
arguments <- commandArgs(trailingOnly = TRUE)
values <- read.csv(arguments[1], colClasses = "numeric")
seconds <- system.time(fit <- survreg(Surv(x, 1 - censored) ~ 1, values, dist = arguments[2]))[["elapsed"]]
cat(sprintf("%.17g", c(seconds, coef(fit), fit$scale)))
