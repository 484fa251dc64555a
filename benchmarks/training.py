"""Whole-process training times.

uv run python -m benchmarks.training
"""

from benchmarks.timing import DATA, process_seconds, require_data

require_data()
guangzhou, queens = DATA / "tables/guangzhou.csv", DATA / "tables/queens.csv"
train = ("main.py", "train", "--json", "--validation", "random")
study = (*train, guangzhou, "--target", "AR", "--models", "trees", "--explain")
process_seconds(
    *train, queens, "--target", "ROP", "--models", "all", "--explain", runs=1
)  # compiles the kernels
ours, plain = process_seconds(*study, runs=5), process_seconds("-m", "benchmarks.plain_study", guangzhou)
print(f"Seven ensembles, explained: {ours:.2f} s; plain script {plain:.2f} s; {plain / ours:.2f}× faster")
for table, target in ((queens, "ROP"), (guangzhou, "AR")):
    seconds = process_seconds("main.py", "train", table, "--target", target, "--models", "all", runs=1)
    print(f"--models all on {table.name}: {seconds:.1f} s")
