# Writes conditions.csv (made-up data with gaps) and conditions.tsv (R's lm on it).
# Run it in this folder: Rscript conditions.R. The stored files are from R 4.2.
# A line of the .tsv holds the formula, the subset, the number of rows with missing values,
# the terms of the anova table, then name=coefficient for each column.
set.seed(2)
n <- 120
d <- data.frame(
  y = round(runif(n, 1, 9), 2), x = round(runif(n, -1, 4), 2), z = round(rnorm(n), 2),
  g = sample(c("a", "b", "c"), n, TRUE), h = sample(c("u", "v"), n, TRUE),
  k = sample(c(4, 6, 10), n, TRUE), ok = runif(n) < 0.6,
  day = as.Date("2026-01-01") + sample(0:59, n, TRUE)
)
for (name in names(d)) d[sample(n, 5), name] <- NA
write.csv(d, "conditions.csv", row.names = FALSE, quote = FALSE)

# poly is raw, and its columns are named as powers.
poly <- function(x, degree) outer(x, seq_len(degree), "^")
renamed <- function(names) {
  names <- gsub("poly\\((.), .\\)1", "\\1", names)
  gsub("poly\\((.), .\\)(.)", "I(\\1^\\2)", names)
}
line <- function(formula, subset = "") {
  condition <- if (subset == "") NULL else str2lang(subset)
  m <- suppressWarnings(do.call(lm, list(as.formula(formula), d, subset = condition)))
  stopifnot(!anyNA(coef(m)))
  terms <- paste(rownames(anova(m)), collapse = ";")
  result <- sprintf("%s=%.11g", renamed(names(coef(m))), coef(m))
  paste(c(formula, subset, length(m$na.action), terms, result), collapse = "\t")
}
conditions <- c(
  'g == "a"', "g != 'a'", '"b" == g', 'g == "a" | x > 2', 'g == "a" & x > 0', '!g == "a" & z < 0',
  '!(g == "a" & z < 0)', 'h == "u" | g == "b" & !ok', '(h == "u" | g == "b") & !ok', "!ok",
  "ok == TRUE", "ok != FALSE | z > 1", "!!ok", "(x > 2 | z > 0) == ok", "(x > 2) + (z > 0) + ok >= 2",
  "x > 0 & log(x) < 1", "k - 4 & ok", 'k == "6"', 'day >= "2026-02-01"', 'day == "2026-01-05" | ok',
  '"2026-01-20" < day & day <= "2026-02-10"', "1 < x * !ok"
)
formulas <- c(
  "y ~ g/x", "y ~ g/h/x", "y ~ (g + h)/x", "y ~ g/(x + z)", "y ~ g * h/x", "y ~ g/x * h", "y ~ g/h:x",
  "y ~ z + g/x - 1", "y ~ factor(k)/x", "y ~ g/poly(x, 2)", "y ~ poly(x, 2)/g",
  "y ~ (poly(x, 2) + g)^2", "y ~ poly(x, 2) * g", "y ~ g * poly(x, 3)", "y ~ poly(x, 2):g",
  "y ~ poly(x, 2) * poly(z, 2)", "y ~ (g + poly(x, 2) + h)^3", "y ~ 0 + poly(x, 2):z + poly(x, 2):g",
  "y ~ poly(x, 2):x", 'I(g == "a") ~ x', "y ~ I(x * ok) + ok", 'y ~ I(x * (g == "b"))'
)
writeLines(c(
  vapply(conditions, function(condition) line("y ~ z", condition), ""),
  vapply(sprintf("y ~ I(%s)", head(conditions, -1)), line, ""),
  vapply(formulas, line, ""),
  line("y ~ z", "ok"), line("y ~ log(x) + g", 'x > 0 & g != "a"')
), "conditions.tsv")
