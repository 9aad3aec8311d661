"""Write sales.csv: made-up weekly sales with a price elasticity of -1.5."""

import math
import random
from datetime import date, timedelta
from pathlib import Path

rng = random.Random(7)
lines = ["week,region,price,promotion,quantity"]
for week in range(20):
    for region, demand in [("east", 9000), ("north", 11000), ("south", 8000)]:
        price = round(rng.uniform(2.5, 9.5), 2)
        promotion = "yes" if price + rng.gauss(0, 2) < 5 else "no"
        quantity = round(demand * price**-1.5 * math.exp(rng.gauss(0, 0.12)))
        lines.append(
            f"{date(2026, 1, 5) + timedelta(weeks=week)},{region},{price},{promotion},{quantity}"
        )
Path(__file__).with_name("sales.csv").write_text("\n".join(lines) + "\n")
