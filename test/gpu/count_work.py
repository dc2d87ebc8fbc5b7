"""Counts one call's work with other tools than ours, and prints it as JSON.

count_work.py flops FILE NAME...    the arithmetic by torch.utils.flop_counter, for each operator
count_work.py bytes FILE NAME       the traffic of the GPU's memory by Nsight Compute, for each kernel
"""

import csv
import json
import runpy
import subprocess
import sys

METRICS = "dram__bytes_read.sum,dram__bytes_write.sum"


def flops(make):
    from torch.utils.flop_counter import FlopCounterMode

    call = make()
    with FlopCounterMode(display=False) as counter:
        call()
    return {str(operator): count for operator, count in counter.get_flop_counts()["Global"].items()}


def traffic(file, name):
    ncu = ["ncu", "--csv", "--print-units", "base", "--profile-from-start", "off", "--metrics", METRICS]
    command = [*ncu, sys.executable, __file__, "profiled", file, name]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    kernels = {}
    for row in csv.DictReader(line for line in printed.splitlines() if line.startswith('"')):
        kernel = kernels.setdefault(row["ID"], {"kernel": row["Kernel Name"][:80], "bytes": 0})
        kernel["bytes"] += int(row["Metric Value"].replace(",", ""))
    return list(kernels.values()) or sys.exit(printed)


def profiled(make):
    import torch

    call = make()
    call()
    with torch.cuda.profiler.profile():
        call()


mode, file, *names = sys.argv[1:]
if mode == "flops":
    makers = runpy.run_path(file)
    print(json.dumps({name: flops(makers[name]) for name in names}))
elif mode == "bytes":
    print(json.dumps(traffic(file, *names)))
else:
    profiled(runpy.run_path(file)[names[0]])
