"""Tables to try the app on: two bundled with scikit-learn, and two that are generated here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris

# Invented ratings from 0 to 9: hard, heavy, flexible, smooth, shiny, warm to touch, brittle, fibrous, sticky.
_MATERIALS = {
    "Adhesive": "227644109",
    "Brick": "870104610",
    "Cardboard": "315407160",
    "Ceramic": "850752800",
    "Cloth": "019518090",
    "Concrete": "990202400",
    "Cotton": "009509090",
    "Diamond": "950991400",
    "Glass": "850991900",
    "Leather": "237637041",
    "Marble": "980870500",
    "Metal": "992890100",
    "Paper": "108717260",
    "Plastic": "525855301",
    "Porcelain": "840972900",
    "Rubber": "339525004",
    "Stone": "990311400",
    "Styrofoam": "203419610",
    "Wax": "223746406",
    "Wood": "652417270",
    "Wool": "019209090",
}


def materials() -> pd.DataFrame:
    ratings = np.array([[int(digit) for digit in digits] for digits in _MATERIALS.values()])
    apart = np.linalg.norm(ratings[:, None] - ratings, axis=2)
    table = pd.DataFrame((10 * (1 - apart / apart.max())).round(1), columns=list(_MATERIALS))
    table.insert(0, "Material", list(_MATERIALS))
    return table


def credit_applications(rows: int = 1_500) -> pd.DataFrame:
    """Four kinds of applicant, with 1% lone frauds and a ring of 1%."""
    rng = np.random.default_rng(0)
    kind = rng.choice(4, rows, p=[0.2, 0.4, 0.25, 0.15])  # student, employee, self-employed, retired

    def around(*typical: float, spread: float) -> np.ndarray:
        return np.array(typical)[kind] * rng.lognormal(0, spread, rows)

    age = around(22, 38, 48, 70, spread=0.1).clip(18)
    income = around(12_000, 46_000, 78_000, 28_000, spread=0.18)
    table = pd.DataFrame(
        {
            "Application": [f"A-{number:05}" for number in range(1, rows + 1)],
            "Age": age,
            "Occupation": np.array(["student", "employed", "self-employed", "retired"])[kind],
            "Income": income.round(-2),
            "Amount requested": (income * rng.lognormal(-1.8, 0.22, rows)).round(-1),
            "Years at address": (age - 17) * rng.uniform(0.15, 0.5, rows),
            "Open accounts": rng.poisson(np.array([1, 3, 5, 2])[kind]),
            "Recent enquiries": rng.binomial(4, 0.25, rows),
            "Home": np.where(rng.random(rows) < np.array([0.05, 0.5, 0.8, 0.85])[kind], "owns", "rents"),
            "Class": "genuine",
        }
    )
    lone, ring = np.split(rng.choice(rows, rows // 100 * 2, replace=False), 2)
    table.loc[lone[::2], "Amount requested"] += 35_000
    table.loc[lone[1::2], "Recent enquiries"] += 9
    table.loc[ring, ["Age", "Occupation", "Years at address", "Open accounts"]] = [24, "employed", 0, 11]
    table.loc[ring, "Income"] = rng.normal(118_000, 2_000, len(ring)).round(-2)
    table.loc[[*lone, *ring], "Class"] = "planted fraud"
    return table.round().astype(dict.fromkeys(table.select_dtypes("number"), int))


def iris() -> pd.DataFrame:
    data = load_iris(as_frame=True)
    return data.data.assign(species=data.target_names[data.target])


def digits() -> pd.DataFrame:
    return load_digits(as_frame=True).frame


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    make: Callable[[], pd.DataFrame]


SAMPLES = {
    "credit": Sample(
        "Credit applications (synthetic)",
        "1,500 generated applications, 30 of them planted frauds",
        credit_applications,
    ),
    "materials": Sample("Materials (synthetic)", "Generated similarities among 21 materials", materials),
    "iris": Sample("Iris flowers", "150 flowers of 3 species (Anderson; Fisher, 1936)", iris),
    "digits": Sample("Handwritten digits", "1,797 images of 8 × 8 pixels (Alpaydin and Kaynak, UCI)", digits),
}
