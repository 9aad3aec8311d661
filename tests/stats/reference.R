# Writes reference.json, the answers of R that the tests compare with. From the project's root:
#   Rscript tests/stats/reference.R ../shared/data     (needs the packages lmtest and car)
suppressMessages({library(lmtest); library(car)})
folder <- commandArgs(TRUE)[1]

json <- function(x) {
  if (is.list(x) && is.null(names(x))) return(paste0("[\n", paste(sapply(x, json), collapse = ",\n"), "\n]"))
  if (is.list(x)) return(paste0("{", paste0('"', names(x), '": ', sapply(x, json), collapse = ", "), "}"))
  cells <- if (is.character(x)) paste0('"', x, '"') else ifelse(is.finite(x), sprintf("%.15g", x), "NaN")
  if (length(x) == 1 && !inherits(x, "AsIs")) cells else paste0("[", paste(cells, collapse = ", "), "]")
}
read <- function(file) {
  data <- read.csv(file.path(folder, file), check.names = FALSE, na.strings = c("?", "N/A"))
  data[names(data) != ""]
}
table_of <- function(m) {
  s <- coef(summary(m))
  list(terms = I(rownames(s)), coef = I(s[, 1]), stderr = I(s[, 2]), statistic = I(s[, 3]),
       p_value = I(s[, 4]), n = nobs(m), df = df.residual(m), aic = AIC(m), bic = BIC(m))
}
pair <- function(test) c(test$statistic, test$p.value)

linear <- function(file, formula, weights = "", checks = FALSE) {
  data <- read(file)
  m <- do.call(lm, list(as.formula(formula), data, weights = if (weights != "") data[[weights]]))
  s <- summary(m)
  f <- if (is.null(s$fstatistic)) c(NaN, 1, 1) else s$fstatistic
  result <- list(file = file, formula = formula, weights = weights, summary = c(table_of(m), list(
    low = I(confint(m)[, 1]), high = I(confint(m)[, 2]), sigma = s$sigma, r2 = s$r.squared,
    adj_r2 = s$adj.r.squared, f = f[1], f_p_value = pf(f[1], f[2], f[3], lower.tail = FALSE))))
  for (kind in c("confidence", "prediction"))
    result[[kind]] <- c(t(suppressWarnings(predict(m, data[1:2, ], interval = kind, level = 0.9))))
  if (checks) {
    root <- if (weights == "") rep(1, nobs(m)) else sqrt(weights(m))
    X <- (model.matrix(m) * root)[root > 0, ]
    y <- (model.response(model.frame(m)) * root)[root > 0]
    scaled <- lm(y ~ 0 + X)
    result$checks <- list(
      durbin_watson = dwtest(scaled)$statistic, breusch_pagan = pair(bptest(scaled)),
      reset = pair(resettest(scaled)), normality = pair(shapiro.test(resid(scaled))),
      leverage = hatvalues(scaled)[1:5], cooks_distance = cooks.distance(scaled)[1:5])
    if (ncol(X) > 2 && attr(terms(m), "intercept")) result$checks$vif <- vif(m)
  }
  result
}

logistic <- function(file, formula, weights = "") {
  data <- read(file)
  fit <- function(start) do.call(glm, list(as.formula(formula), binomial, data, start = start,
    weights = if (weights != "") data[[weights]], control = list(epsilon = 1e-14, maxit = 100)))
  m <- suppressWarnings(fit(coef(fit(NULL))))
  limits <- confint.default(m)
  list(file = file, formula = formula, weights = weights, summary = c(table_of(m), list(
    deviance = m$deviance, null_deviance = m$null.deviance)), widths = limits[, 2] - limits[, 1])
}

normality <- function(n) list(n = n, test = pair(shapiro.test(tan(1.2 * sin(1:n)) + cos((1:n)^2) + sin((1:n)^3))))

writeLines(json(list(version = R.version.string, linear = list(
  linear("cars.csv", "dist ~ speed", checks = TRUE),
  linear("cars.csv", "sqrt(dist) ~ speed + I(speed^2) + I(speed^3)", checks = TRUE),
  linear("cars.csv", "dist ~ 0 + speed"),
  linear("cars.csv", "dist ~ 1"),
  linear("mtcars.csv", "mpg ~ wt + hp + qsec", checks = TRUE),
  linear("mtcars.csv", "mpg ~ wt + hp", "carb", checks = TRUE),
  linear("mtcars.csv", "mpg ~ wt + hp", "am", checks = TRUE),
  linear("mtcars.csv", "mpg ~ wt + hp - 1", checks = TRUE),
  linear("mtcars.csv", "mpg ~ wt + hp - 1", "gear", checks = TRUE),
  linear("mtcars.csv", "log(mpg) ~ . - disp"),
  linear("mtcars.csv", "mpg ~ wt * hp * qsec"),
  linear("mtcars.csv", "mpg ~ hp:wt + wt + exp(drat)"),
  linear("mtcars.csv", "mpg ~ wt * factor(cyl)"),
  linear("mtcars.csv", "mpg ~ factor(cyl) * factor(am) - factor(am)"),
  linear("mtcars.csv", "mpg ~ wt:factor(cyl) + wt:hp"),
  linear("mtcars.csv", "mpg ~ wt:hp + wt:factor(cyl)"),
  linear("mtcars.csv", "mpg ~ 0 + wt + wt:factor(cyl) + factor(am)"),
  linear("mtcars.csv", "I(mpg^2) ~ I(wt^2):factor(am) + factor(gear)"),
  linear("ToothGrowth.csv", "len ~ supp * dose"),
  linear("ToothGrowth.csv", "len ~ factor(dose) * supp"),
  linear("ToothGrowth.csv", "len ~ dose:supp"),
  linear("ToothGrowth.csv", "len ~ 0 + supp"),
  linear("ToothGrowth.csv", "len ~ -1 + dose + supp"),
  linear("ToothGrowth.csv", "len ~ 0 + supp * factor(dose)"),
  linear("ToothGrowth.csv", "len ~ 0 + supp:factor(dose)"),
  linear("ToothGrowth.csv", "len ~ supp + supp:factor(dose)"),
  linear("beef.csv", "log(Quantity) ~ log(Price)", checks = TRUE),
  linear("whr2015.csv", "`Happiness Score` ~ `Economy (GDP per Capita)` + Family + `Health (Life Expectancy)` + Freedom + `Trust (Government Corruption)` + Generosity", checks = TRUE),
  linear("whr2015.csv", "log(`Happiness Score`) ~ Region + sqrt(`Economy (GDP per Capita)`)"),
  linear("whr2018.csv", "Score ~ `Perceptions of corruption`"),
  linear("auto-mpg.csv", "MPG ~ Horsepower + Weight + `Model-year`", checks = TRUE),
  linear("Advertising.csv", "Sales ~ .", checks = TRUE),
  linear("iris.csv", "Sepal.Length ~ .")
), logistic = list(
  logistic("mtcars.csv", "am ~ wt + hp"),
  logistic("mtcars.csv", "vs ~ mpg", "carb"),
  logistic("mtcars.csv", "vs ~ 0 + wt + drat"),
  logistic("ToothGrowth.csv", "factor(supp) ~ len + dose")
), normality = lapply(c(3, 4, 5, 6, 11, 12, 100, 5000), normality))), "tests/stats/reference.json")
