"""Write the generated files of p2pludo/bots, or check that they are what the fit gives."""

import argparse
import sys
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

from p2pludo import bots
from scripts.fit import curves, prediction, trials
from scripts.fit.columns import BASIC, FURTHER, Column, feature_names

SEED = 1
WRITTEN = "Written by `python -m scripts.fit`."


def weights_source(columns: list[Column], prefix: str, pool: Pool) -> list[str]:
    found = pool.map(partial(prediction.fit, seed=SEED), columns, chunksize=1)
    fitted = dict(zip(columns, found, strict=True))
    if trials.COLUMN in fitted:
        fitted[trials.COLUMN] = trials.corrected(fitted[trials.COLUMN], SEED, pool)
    rows = zip(feature_names(basic=not prefix), *fitted.values(), strict=True)
    return [
        f'"""What each feature adds to a need. {WRITTEN}"""',
        "",
        "# fmt: off",
        *(["# ruff: noqa: E501"] if prefix else []),
        f"{prefix}TABLES = {tuple(map(str, columns))}".replace("'", '"'),
        f"{prefix}WEIGHTS: dict[str, tuple[int, ...]] = {{",
        *(f'    "{name}": {tuple(map(int, row))},' for name, *row in rows),
        "}",
    ]


def curves_source(pool: Pool) -> list[str]:
    columns = [*BASIC, *FURTHER]
    fitted = pool.map(partial(curves.fit, seed=SEED), columns, chunksize=1)
    return [
        f'"""By how many millionths a chance is too high. {WRITTEN}"""',
        "",
        f"KNOTS = {tuple(knot * 10_000 for knot in curves.KNOTS)}",
        "CURVES = {",
        *(f'    "{column}": {tuple(row)},' for column, row in zip(columns, fitted, strict=True)),
        "}",
    ]


FILES = {
    "weights": partial(weights_source, BASIC, ""),
    "further_weights": partial(weights_source, FURTHER, "FURTHER_"),
    "curves": curves_source,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", choices=FILES, help="after a change of weights, write the curves")
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    options = parser.parse_args()
    path = Path(bots.__file__).with_name(f"{options.file}.py")
    with Pool() as pool:
        text = "\n".join(FILES[options.file](pool)) + "\n"
    if not options.check:
        path.write_text(text, encoding="utf-8")
    elif path.read_text(encoding="utf-8") != text:
        sys.exit(f"{path.name} is not what the fit gives.")
    print(f"{path.name} is what the fit gives.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
