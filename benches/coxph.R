# Prints the seconds that one Cox fit takes, and then its coefficients, their standard errors, its log-likelihood and
# its concordance. Takes a file.
library(survival)
rows <- read.csv(commandArgs(trailingOnly = TRUE)[1], colClasses = "numeric")
seconds <- system.time(fit <- coxph(Surv(time, failed) ~ ., rows))[["elapsed"]]
cat(sprintf("%.17g", c(seconds, coef(fit), sqrt(diag(fit$var)), fit$loglik[2], fit$concordance["concordance"])))
