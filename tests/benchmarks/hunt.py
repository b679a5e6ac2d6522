"""How quickly the hunt tries pools on one core, and the gaps that it reaches."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import algui

HUNTS = (("gap", 12), ("gap-best", 9))
STEPS = 1_200


def main(seeds=3):
    with ThreadPoolExecutor(1) as executor:
        for objective, points in HUNTS:
            start = time.process_time()
            finds = [
                algui.hunt(
                    points,
                    objective=objective,
                    steps=STEPS,
                    seed=seed,
                    executor=executor,
                    workers=1,
                )
                for seed in range(seeds)
            ]
            rate = seeds * STEPS / (time.process_time() - start)
            values = ", ".join(f"{float(find.value):.4f}" for find in finds)
            print(f"{objective}, {points} points: {rate:.0f} pools a second; reached {values}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
