# Writes inference.json: R's answers for residuals, anova, robust errors, Huber fits, inverse
# prediction and proportions, on panel.csv, which it makes up first. From the project's root:
#   Rscript tests/stats/inference.R     (needs sandwich, lmtest, MASS, car and jsonlite)
suppressMessages({library(sandwich); library(lmtest); library(MASS); library(car); library(jsonlite)})

set.seed(1)
n <- 90
d <- data.frame(x = round(runif(n, 1, 20), 2), z = round(rnorm(n, 50, 8), 1),
                g = sample(c("a", "b", "c"), n, TRUE, c(0.2, 0.4, 0.4)),
                firm = rep(1:30, each = 3), w = round(runif(n, 0.5, 4), 2),
                t = 1700000000 + cumsum(sample(1:90, n, TRUE)), trials = sample(5:20, n, TRUE))
d$y <- round(20 + 2 * d$x - 0.1 * d$z + (d$g == "b") * 3 + rnorm(30)[d$firm] + rt(n, 3) * sqrt(d$x), 2)
d$wins <- rbinom(n, d$trials, plogis(d$x / 4 - 2.5))
d$gappy <- replace(d$z, c(4, 40), NA)
write.csv(d, "tests/stats/panel.csv", row.names = FALSE)

fit <- function(formula, weights = "", data = d, ...)
  do.call(lm, list(as.formula(formula), data, weights = if (weights != "") data[[weights]], ...))
flat <- function(x) I(unname(c(x)))
tested <- function(m, V, df = df.residual(m)) {
  table <- coeftest(m, V, df = df)
  last <- which(attr(model.matrix(m), "assign") == max(attr(model.matrix(m), "assign")))
  b <- coef(m)[last]
  f <- c(b %*% solve(V[last, last, drop = FALSE], b)) / length(last)
  list(stderr = flat(table[, 2]), p_value = flat(table[, 4]), low = flat(coefci(m, vcov. = V, df = df)[, 1]),
       first_row = flat(V[1, ]), last_term = c(f, pf(f, length(last), df, lower.tail = FALSE)))
}

linear <- function(formula, weights = "") {
  m <- fit(formula, weights)
  padded <- fit(formula, weights, na.action = na.exclude)
  table <- anova(m)
  firms <- d$firm[as.integer(rownames(model.frame(m)))]
  errors <- lapply(c(HC0 = "HC0", HC1 = "HC1", HC2 = "HC2", HC3 = "HC3"), function(kind) tested(m, vcovHC(m, kind)))
  errors$lags <- tested(m, NeweyWest(m, lag = 3, prewhite = FALSE, adjust = TRUE))
  errors$ordinary <- tested(m, vcov(m))
  if (!grepl("firm", formula)) errors$cluster <- tested(m, vcovCL(m, firms, type = "HC1"), length(unique(firms)) - 1)
  has_vif <- length(labels(terms(m))) > 1 && attr(terms(m), "intercept")
  list(formula = formula, weights = weights, residuals = flat(resid(padded)[1:6]), fitted = flat(fitted(padded)[1:6]),
       studentized = flat(rstudent(m)[1:6]), errors = errors,
       term_vif = if (has_vif) flat(as.matrix(suppressMessages(vif(m)))[, 1]) else I(numeric()),
       anova = list(terms = I(rownames(table)), df = I(table$Df), sum_sq = I(table$`Sum Sq`),
                    f = I(head(table$`F value`, -1)), p_value = I(head(table$`Pr(>F)`, -1))))
}

nested <- function(weights, ...) {
  table <- do.call(anova, lapply(c(...), fit, weights))[-1, ]
  list(formulas = c(...), weights = weights, df = I(table$Df), sum_sq = I(table$`Sum of Sq`),
       f = I(table$F), p_value = I(table$`Pr(>F)`))
}

huber <- function(formula, weights = "") {
  m <- do.call(rlm, list(as.formula(formula), d, weights = if (weights != "") d[[weights]], acc = 1e-13, maxit = 1000))
  list(formula = formula, weights = weights, coef = flat(coef(m)))
}

inverse <- function(formula, y, weights = "", weight = function(x) 1) {
  m <- fit(formula, weights, transform(d, by_x = 1 / x))
  crossing <- function(column) uniroot(function(x) predict(m, data.frame(x = x), interval = "prediction",
    level = 0.8, weights = weight(x))[column] - y, c(1, 22), tol = 1e-14)$root
  list(formula = formula, y = y, weights = weights, answer = sapply(c(1, 3, 2), crossing))
}

proportions <- function(formula) {
  once <- function(start) glm(as.formula(formula), binomial, d, weights = trials, start = start, control = list(epsilon = 1e-14))
  m <- once(coef(once(NULL)))
  list(formula = formula, coef = flat(coef(m)), stderr = flat(coef(summary(m))[, 2]), deviance = m$deviance,
       null_deviance = m$null.deviance, aic = AIC(m), df = df.residual(m))
}

# R needs timestamps moved near zero. That changes nothing about the highest power.
timestamps <- lapply(1:3, function(degree) {
  m <- lm(y ~ poly(t - 1700002000, degree, raw = TRUE), d)
  V <- list(HC3 = vcovHC(m), lags = NeweyWest(m, lag = 3, prewhite = FALSE, adjust = TRUE), cluster = vcovCL(m, d$firm, type = "HC1"))
  c(lapply(V, function(v) sqrt(v[degree + 1, degree + 1])), degree = degree)
})

write_json(list(
  linear = list(linear("y ~ x"), linear("y ~ x + z"), linear("y ~ x + z", "w"), linear("y ~ 0 + x + z"),
                linear("y ~ x + gappy + g"), linear("log(y) ~ z + x * g", "w"), linear("y ~ 0 + g + x"),
                linear("y ~ x + z + factor(firm)"), linear("y ~ z + factor(firm) + x + g", "w")),
  nested = list(nested("", "y ~ 1", "y ~ x", "y ~ x + g", "y ~ x * g + z"), nested("w", "y ~ x", "y ~ poly(x, 3, raw = TRUE)"),
                nested("", "y ~ 0 + x", "y ~ x")),
  huber = list(huber("y ~ x"), huber("y ~ x + z"), huber("y ~ 0 + x + z"), huber("y ~ x + z", "w")),
  inverse = list(inverse("y ~ x", 36), inverse("y ~ x + I(x^2)", 36), inverse("y ~ sqrt(x)", 36), inverse("log(y) ~ log(x)", 3.4),
                 inverse("y ~ x", 36, "w", function(x) 2), inverse("y ~ x", 36, "by_x", function(x) 1 / x)),
  proportions = list(proportions("I(wins/trials) ~ x + g"), proportions("I(wins/trials) ~ 0 + x")),
  timestamps = timestamps
), "tests/stats/inference.json", auto_unbox = TRUE, digits = NA, na = "null")
