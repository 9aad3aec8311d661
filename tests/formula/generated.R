# Writes generated.csv (made-up data) and generated.tsv (R's lm on random formulas).
# Run it in this folder: Rscript generated.R. The stored files are from R 4.2.
# A line of the .tsv holds the formula, the weights, then name=coefficient for each column.
# Where R gives any coefficient as NA, the line ends in NA instead.
set.seed(1)
n <- 90
d <- data.frame(
  y = round(runif(n, 1, 9), 2), x = round(runif(n, 0.5, 4), 2), z = round(rnorm(n), 2),
  t = sample(0:47, n, TRUE), g = sample(c("a", "b", "c"), n, TRUE),
  h = sample(c("u", "v"), n, TRUE), k = sample(c(4, 6, 10), n, TRUE)
)
write.csv(d, "generated.csv", row.names = FALSE, quote = FALSE)

plain <- c("x", "z", "g", "h", "factor(k)")
simple <- c(plain, "g", "h", "log(x)", "sqrt(x)", "exp(z)", "I(x^2)")
arithmetic <- c(
  "log(x+1)", "log10(x)", "log2(x * 3)", "I(t / 1000)", "I(x+z)", "I(x > 2)", "I(z<=0)", "I(x**2)",
  "sin(2*pi*t/24)", "cos(2 * pi * t / 24)", "I(log(x)^3)", "I(1/x)", "abs(z)", "I(-z^2)", "I(x^-2)",
  "I((t-24)^2/100)", "I(x*z)", "I(x^.5)", "I(2^-z*3)", "I(x^(1/3))", "I(k==6)", "I(k != 4.0)",
  "I((x>=2)*(x-2))", "I(100000*x/1e5)", "I(x-z-1)", "I(x/2/k)", "I(0.0001*t*1200)", "exp(-x/2.50)",
  "I(2^x^0.5)", "I(pi*x^2)", "sqrt(abs(z)+1)", "I(t<10)", "I(z- -x)", "I(x*10^-1)"
)

joined <- function(parts, signs) {
  between <- c(sample(signs, length(parts) - 1, TRUE), "")
  paste0(parts, between, collapse = "")
}
term <- function(pool) joined(sample(pool, sample(c(1, 2, 2, 3), 1)), c(":", ":", " * "))
bracketed <- function(pool) {
  v <- sample(unique(pool), 4)
  switch(sample(7, 1),
    sprintf("(%s + %s) * %s", v[1], v[2], v[3]),
    sprintf("%s:(%s + %s)", v[1], v[2], v[3]),
    sprintf("(%s + %s + %s)^2", v[1], v[2], v[3]),
    sprintf("(%s + %s):(%s + %s)", v[1], v[2], v[3], v[4]),
    sprintf("(%s + %s + %s + %s)**2 - %s:%s", v[1], v[2], v[3], v[4], v[2], v[1]),
    sprintf("(%s * %s - %s):%s", v[1], v[2], v[1], v[3]),
    sprintf("%s:(%s + %s)^3", v[1], v[2], v[3])
  )
}
sum_of_terms <- function(pool) joined(replicate(sample(3, 1), term(pool)), c(" + ", " + ", " + ", " - "))
intercept <- function() sample(c("", "", "", " - 1", " + 0", " + -1"), 1)
response <- function() sample(c("y", "log(y + 1)", "I(1/y)", "y/10", "I(y^2)", "I(y > 5)"), 1)

line <- function(formula, weights = "") {
  w <- if (weights == "") NULL else eval(str2lang(weights), d)
  b <- coef(do.call(lm, list(as.formula(formula), d, weights = w)))
  if (length(b) == 0 || length(b) > 14) return(NULL)
  result <- if (anyNA(b)) "NA" else sprintf("%s=%.11g", names(b), b)
  paste(c(formula, weights, result), collapse = "\t")
}
lines <- function(count, make) {
  found <- character()
  while (length(found) < count) found <- union(found, make())
  found
}
mixed <- c(plain, plain, plain, arithmetic)
writeLines(c(
  lines(150, function() line(paste("y ~ 0 +", sum_of_terms(plain)))),
  lines(100, function() line(paste0("y ~ ", sum_of_terms(simple), intercept()))),
  lines(100, function() line(paste0("y ~ ", bracketed(c(simple, "I(x > 2)")), intercept()))),
  lines(150, function() line(
    paste0(response(), " ~ ", sum_of_terms(mixed), intercept()),
    sample(c("", "", "", "k", "1/x^2", "exp(-abs(z))"), 1)
  )),
  vapply(paste("y ~", arithmetic), line, ""),
  line("y ~ ."), line("I(y / x) ~ . - k"), line("y ~ (. - g - h - k)^2")
), "generated.tsv")
