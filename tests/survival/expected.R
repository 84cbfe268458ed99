# Makes up the two tables in this folder, and writes what R's survival package finds in them to expected.json.
# Run it from this folder: Rscript expected.R
library(survival)
set.seed(7)

n <- 90
host <- sample(30, n, replace = TRUE)
d <- data.frame(
  host = sprintf("h%02d", host), site = c("east", "west")[host %% 2 + 1], model = c("a", "b", "c")[host %% 3 + 1],
  load = round(runif(n, 20, 90)), copies = sample(c(1, 2, 3), n, replace = TRUE),
  share = round(runif(n, 0.2, 2), 2)
)
life <- rweibull(n, 0.9, 20 * exp(-0.02 * (d$load - 50) - 0.5 * (d$model == "c") + rnorm(30, sd = 0.5)[host]))
cut <- runif(n, 5, 70)
d$days <- ceiling(pmin(life, cut))
d$failed <- as.integer(life < cut)
d$entry <- floor(d$days * runif(n) * (runif(n) < 0.4))
write.csv(d, "lives.csv", row.names = FALSE, quote = FALSE)

# Twelve hosts over 100 seconds, whose outages take a second each.
outages <- do.call(rbind, lapply(1:12, function(host) {
  start <- cumsum(1 + ceiling(rexp(60, host / 100)))
  start <- start[start < 99]
  cause <- sample(c("disk", "power"), length(start), replace = TRUE)
  data.frame(host = rep(host, length(start)), start, end = start + 1, cause)
}))
write.csv(outages, "outages.csv", row.names = FALSE, quote = FALSE)
uptimes <- do.call(rbind, lapply(1:12, function(host) {
  own <- outages[outages$host == host, ]
  data.frame(host, length = c(own$start, 100) - c(0, own$end), cause = c(own$cause, "censored"))
}))

json <- function(x) {
  if (is.list(x)) return(paste0("{", paste0('"', names(x), '": ', sapply(x, json), collapse = ", "), "}"))
  numbers <- paste(sprintf("%.12g", x), collapse = ", ")
  if (length(x) == 1) numbers else paste0("[", numbers, "]")
}
tight <- coxph.control(eps = 1e-11, iter.max = 50)
row <- data.frame(load = 70, model = "c", site = "west")
of_cox <- function(fit) {
  zph <- cox.zph(fit)$table
  list(
    coef = coef(fit), se = sqrt(diag(fit$var)), loglik = fit$loglik[2], concordance = fit$concordance["concordance"],
    zph = zph[, "chisq"]
  )
}
of_curve <- function(curve) {
  at <- summary(curve, times = c(3, 10, 20))
  list(value = at$surv, se = at$std.err, low = at$lower, high = at$upper)
}
of_aft <- function(fit) {
  list(coef = coef(fit), se = sqrt(diag(fit$var))[1:4], loglik = fit$loglik[2], scale = fit$scale)
}
found <- list()

plain <- coxph(Surv(days, failed) ~ load + model, d, control = tight)
b <- coef(plain)[2:3]
found$plain <- of_cox(plain)
found$tests <- list(
  low = exp(confint(plain)[, 1]), p = summary(plain)$coefficients[, 5], zph = cox.zph(plain)$table[, "p"],
  model = pchisq(b %*% solve(plain$var[2:3, 2:3], b), 2, lower.tail = FALSE)
)
found$residuals <- sort(residuals(plain, "scaledsch")[, 1])
found$curve <- of_curve(survfit(plain, row, conf.type = "log-log"))
found$adjusted <- mean(summary(survfit(plain, transform(d, model = "c")), times = max(d$days) / 2)$surv)
whole <- Surv(entry, days, failed) ~ load + model + strata(site)
for (ties in c("efron", "breslow")) {
  found[[ties]] <- of_cox(coxph(whole, d, weights = copies, cluster = host, ties = ties, control = tight))
}
found$fractions <- of_cox(coxph(Surv(days, failed) ~ load + model, d, weights = share, control = tight))
found$stratum_curve <- of_curve(survfit(coxph(whole, d, weights = copies, control = tight), row, conf.type = "log-log"))

# The infinitesimal jackknife of a predicted curve, by changing each host's weight a little.
predicted <- function(w) {
  d$w <- w
  fit <- coxph(whole, d, weights = w, ties = "breslow", robust = FALSE, control = tight, model = TRUE)
  summary(survfit(fit, row), times = c(3, 10, 20))$surv
}
moves <- sapply(unique(d$host), function(h) {
  (predicted(1 + 1e-4 * (d$host == h)) - predicted(1 - 1e-4 * (d$host == h))) / 2e-4
})
found$robust_curve <- sqrt(rowSums(moves^2))

# survreg leaves the weights out of its robust variance, so it is given the copies themselves.
copies <- d[rep(seq_len(n), d$copies), ]
for (family in c("weibull", "lognormal", "loglogistic", "exponential")) {
  fit <- survreg(Surv(days, failed) ~ load + model, copies, dist = family, cluster = host)
  found[[family]] <- c(of_aft(fit), list(
    concordance = concordance(fit)$concordance, quantiles = predict(fit, row, type = "quantile", p = c(0.1, 0.5))
  ))
}
found$aft_strata <- of_aft(survreg(Surv(days, failed) ~ load + model + strata(site), d, cluster = host))

# survreg takes no late entry, so these likelihoods are written out.
maximum <- function(start, density, survival) {
  loss <- function(p) {
    -sum(log(ifelse(d$failed == 1, density(d$days, p), survival(d$days, p)) / survival(d$entry, p)))
  }
  control <- list(reltol = 1e-15, ndeps = rep(1e-5, length(start)), maxit = 1000)
  best <- optim(start, loss, method = "BFGS", control = control)
  list(at = best$par, se = sqrt(diag(solve(optimHess(best$par, loss)))), loglik = -best$value)
}
scale_of <- function(p) exp(p[1] + p[2] * d$load / 100)
late <- maximum(
  c(3, 0, 0), function(x, p) dweibull(x, exp(p[3]), scale_of(p)),
  function(x, p) pweibull(x, exp(p[3]), scale_of(p), lower.tail = FALSE)
)
found$aft_entry <- list(coef = late$at[1:2] / c(1, 100), se = late$se[1:2] / c(1, 100), loglik = late$loglik)
late <- maximum(
  c(0, 3), function(x, p) dgamma(x, exp(p[1]), scale = exp(p[2])),
  function(x, p) pgamma(x, exp(p[1]), scale = exp(p[2]), lower.tail = FALSE)
)
found$gamma_entry <- list(params = list(shape = exp(late$at[1]), scale = exp(late$at[2])), loglik = late$loglik)
found$kaplan_meier <- of_curve(survfit(Surv(entry, days, failed) ~ 1, d, conf.type = "log-log"))[-2]
# survdiff takes none either.
excess <- sapply(unique(d$days[d$failed == 1]), function(time) {
  at_risk <- d[d$entry < time & time <= d$days, ]
  ends <- at_risk$days == time & at_risk$failed == 1
  east <- at_risk$site == "east"
  c(sum(ends & east) - sum(ends) * mean(east), if (length(ends) > 1) sum(ends) * mean(!ends) * var(east) else 0)
})
found$log_rank <- sum(excess[1, ])^2 / sum(excess[2, ])

uptimes$state <- factor(uptimes$cause, c("censored", "disk", "power"))
incidence <- function(w) summary(survfit(Surv(length, state) ~ 1, uptimes, weights = w), times = c(3, 10, 20))$pstate[, 2]
moves <- sapply(1:12, function(h) {
  (incidence(1 + 1e-5 * (uptimes$host == h)) - incidence(1 - 1e-5 * (uptimes$host == h))) / 2e-5
})
found$incidence <- list(value = incidence(rep(1, nrow(uptimes))), se = sqrt(rowSums(moves^2)))

writeLines(paste0("{\n", paste0('"', names(found), '": ', sapply(found, json), collapse = ",\n"), "\n}"), "expected.json")
