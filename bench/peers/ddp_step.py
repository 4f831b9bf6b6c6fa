"""Times a training step alone and under DDP on Gloo, in turns, as djl/GradientCost.java does.

Its arguments are the steps in a turn, and the widths of the hidden layers.
"""

import os
import statistics
import sys
import tempfile
import time

import torch
import torch.distributed as dist

INPUTS, BATCH, WARM_TURNS, TURNS = 784, 32, 10, 41


def network(widths):
    layers = []
    for before, after in zip([INPUTS] + widths, widths):
        layers += [torch.nn.Linear(before, after), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers, torch.nn.Linear(widths[-1], 10))


def millis_a_step(model, steps):
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-6)
    inputs = torch.randn(BATCH, INPUTS)
    labels = torch.arange(BATCH) % 10
    dist.barrier()
    start = time.perf_counter()
    for _ in range(steps):
        torch.nn.functional.cross_entropy(model(inputs), labels).backward()
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)  # As DJL does.
    slowest = torch.tensor(time.perf_counter() - start)
    dist.all_reduce(slowest, dist.ReduceOp.MAX)
    return slowest.item() * 1e3 / steps


def run(rank, store, steps, widths):
    torch.set_num_threads(1)
    dist.init_process_group("gloo", init_method="file://" + store, rank=rank, world_size=2)
    alone = network(widths)
    # Gradients as views of the buckets spare DDP a copy.
    together = torch.nn.parallel.DistributedDataParallel(network(widths), gradient_as_bucket_view=True)
    base, extra = [], []
    for _ in range(WARM_TURNS + TURNS):
        base.append(millis_a_step(alone, steps))
        extra.append(millis_a_step(together, steps) - base[-1])
    if rank == 0:
        print("%.3f %.3f" % (statistics.median(base[WARM_TURNS:]), statistics.median(extra[WARM_TURNS:])))
    dist.destroy_process_group()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    numbers = [int(word) for word in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(run, (folder + "/store", numbers[0], numbers[1:]), nprocs=2)
