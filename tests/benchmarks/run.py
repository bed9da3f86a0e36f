"""Print the tables of the performance appendix. Usage: run.py [DATA_FOLDER] [--only PART ...]"""

import argparse
from pathlib import Path

import calls
import races
import tricks
import workloads

PARTS = ["kinds", "public", "generated", "random", "tricks", *calls.PARTS]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder of public data sets")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0, help="of the random work")
    options = parser.parse_args()
    wanted = set(options.only) - (set() if options.data else {"public", "tricks"})
    if "oneDAL" not in races.LIBRARIES:
        print("oneDAL is not installed, so the ratios are against LIBSVM alone.")

    kinds = races.race("Ten kinds of work", workloads.kinds()) if "kinds" in wanted else []
    public = races.race("Public data", workloads.reference(options.data)) if "public" in wanted else []
    generated = races.race("Generated data", workloads.generated()) if "generated" in wanted else []
    drawn = workloads.at_random(seed=options.seed)
    random = races.race("Random work", drawn, losses_only=True) if "random" in wanted else []
    if kinds or public or generated or random:
        groups = {"Public two-class sets": public, "Generated two-class sets": generated}
        groups = {name: [row for row in rows if row.group == "binary"] for name, rows in groups.items()}
        groups |= {"Ten kinds of work": kinds, "Every named row": kinds + public + generated}
        races.summary(groups | {"Random work": random})
    if "tricks" in wanted:
        tricks.report(options.data)
    for name, part in calls.PARTS.items():
        if name in wanted:
            part()
