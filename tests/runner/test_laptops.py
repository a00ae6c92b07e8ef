"""Integrated GPUs, slow drivers and little memory."""

import itertools
import os
import resource
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from support import images
from support.engine import BACK_ENDS, Engine
from support.programs import BUILD, Refusal
from support.recipes import step
from support.reference import assert_within_accuracy
from tests.parity.cases import NAMES, busy, by_transform, guides_for, other_routes, random_matrix
from tests.runner.harness import BLUR, CHEAP, ON_DEVICE, status_kib

GREY, COLOR = (images.scene(90, 70, layout, "u8-perceptual") for layout in ("y", "rgb"))
MIB = 1 << 20


def test_fft_plans_and_their_binaries_are_kept(machine):
    client = machine.client()
    for image in (GREY, COLOR):
        assert client.call(by_transform(), image) == ON_DEVICE
    machine.forget_calls()
    for image in (GREY, COLOR):
        assert client.call(by_transform(), image) == ON_DEVICE
    assert "clBuildProgram" not in machine.calls()
    machine.stop_helpers()
    assert client.call(by_transform(), GREY) == ON_DEVICE
    assert (
        "clBuildProgram" in machine.calls() and "clCreateProgramWithSource" not in machine.calls()
    )


def test_a_build_in_mid_job_is_no_silence(machine):
    assert machine.client().call(by_transform(), GREY) == ON_DEVICE
    machine.arm("clBuildProgram", "spin", 5)
    assert machine.client(CLFX_DEVICE_TIMEOUT="3").call(by_transform(), COLOR) == ON_DEVICE
    assert "fault" in machine.calls()


def test_work_that_no_launch_could_hold_runs_on_the_host_and_bars_nothing(machine):
    machine.client().call(busy("depth-refine", guide="photo"), GREY, guides=guides_for(GREY))
    image = images.noise(32, 32, "y", "u16-perceptual")
    recipe = "depth-refine guide=photo step=0.00025 limit=1 sigma-space=25"
    client = machine.client(CLFX_DEVICE_TIMEOUT="3")
    client.ask("runner")
    answer = client.run(recipe, image, guides_for(image), in_memory=True).statistics
    assert (answer["device"].split()[0], answer["notice"]) == ON_DEVICE
    assert answer["bytes_downloaded"] > 4 * image.pixels.nbytes


def test_launches_go_by_the_span_that_a_depth_map_has(machine):
    """One far pixel widens the span to 4,000 depth steps, so each launch must cover less."""
    recipe = step("depth-refine", guide="photo", sigma_space=7.5)
    launches = []
    for farthest in (1, 40):
        depths = np.full((32, 32, 1), 0.5, np.float32)
        depths[0, 0] = farthest
        image = images.Image(depths, "linear")
        machine.forget_calls()
        one_core = machine.environment | {"POCL_MAX_PTHREAD_COUNT": "1"}
        with closing(Engine(BACK_ENDS["opencl"], one_core)) as engine:
            engine.run(recipe, image, guides_for(image))
        launches.append(machine.calls().count("clEnqueueNDRangeKernel"))
    assert launches[0] < launches[1]


def test_launches_shrink_below_a_work_group_on_a_device_that_has_stalled(machine):
    image = images.scene(8, 40, "y", "u8-perceptual")
    with closing(Engine(BACK_ENDS["opencl"], machine.environment)) as engine:
        engine.configure(least_launches=True).check(CHEAP, image)
    assert machine.calls().count("clEnqueueNDRangeKernel") == 2 * 10


def test_no_queue_writes_a_buffer_that_another_uses(machine):
    image = images.noise(2500, 900, "rgba", "u16-perceptual")
    with closing(
        Engine(BACK_ENDS["opencl"], machine.environment | {"OCL_FAULT_QUEUES": "1"})
    ) as engine:
        for steps, keep, in_memory in itertools.product((CHEAP, BLUR), *[(False, True)] * 2):
            engine.configure(threads=8).run(steps, image, in_memory=in_memory, keep=keep)
    calls = machine.calls()
    assert calls.count("clEnqueueWriteBuffer") > 8 and "clEnqueueCopyBufferRect" in calls
    assert "conflict" not in calls


TWO_QUEUES_WRITE = """
from ctypes import CDLL, byref, c_void_p as word
cl, platform, device, data = CDLL("libOpenCL.so.1"), word(), word(), bytes(64)
cl.clCreateContext.restype = cl.clCreateBuffer.restype = cl.clCreateCommandQueue.restype = word
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, word(0xFFFFFFFF), 1, byref(device), None)
context = word(cl.clCreateContext(None, 1, byref(device), None, None, None))
buffer = word(cl.clCreateBuffer(context, None, word(64), None, None))
queues = [word(cl.clCreateCommandQueue(context, device, None, None)) for _ in range(2)]
for queue in queues:
    cl.clEnqueueWriteBuffer(queue, buffer, 0, None, word(64), data, 0, None, None)
for queue in queues:
    cl.clFinish(queue)
"""


def test_the_fault_driver_sees_two_queues_write_one_buffer(machine):
    environment = os.environ | machine.environment | {"OCL_FAULT_QUEUES": "1"}
    subprocess.check_call([sys.executable, "-c", TWO_QUEUES_WRITE], env=environment)
    assert "conflict" in machine.calls()


def test_every_route_on_a_small_gpu(machine, back_end):
    image = images.scene(83, 59)
    small = machine.environment | {
        "OCL_FAULT_GPU": "small",
        "XDG_CACHE_HOME": str(BUILD / "test-cache"),
    }
    with closing(Engine(BACK_ENDS["opencl"], small)) as engine:
        engine.configure(images=True)
        for route in [*map(busy, NAMES), *other_routes()]:
            result, wanted = (
                e.run(route, image, guides_for(image)) for e in (engine, back_end("cpu"))
            )
            assert_within_accuracy(result, wanted, route, image)
            assert result.statistics["image_reads"] == 0


GROUPS = {
    "version 2": {
        "proc/self/cgroup": "0::/user/app",
        "sys/fs/cgroup/user/app/memory.max": "max",
        "sys/fs/cgroup/user/memory.max": "{limit}",
        "sys/fs/cgroup/user/memory.current": "{used}",
        "sys/fs/cgroup/user/memory.stat": "anon 1\nactive_file 0\ninactive_file {cached}",
    },
    "version 1": {
        "proc/self/cgroup": "5:cpu:/\n4:memory:/app",
        "sys/fs/cgroup/memory/app/memory.limit_in_bytes": "{limit}",
        "sys/fs/cgroup/memory/app/memory.usage_in_bytes": "{used}",
        "sys/fs/cgroup/memory/app/memory.stat": "cache 1\ntotal_inactive_file {cached}",
    },
}


@pytest.mark.parametrize("version", GROUPS)
def test_host_and_device_share_what_the_control_group_leaves(tmp_path, version):
    for name, text in GROUPS[version].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(
            text.format(limit=4000 * MIB, used=3990 * MIB, cached=30 * MIB)
        )
    image = images.noise(4000, 1000, "rgba", "float-linear")
    faults = {"LD_PRELOAD": str(BUILD / "command-faults.so"), "FAULT_ROOT": str(tmp_path)}
    with closing(Engine(BACK_ENDS["opencl"], faults)) as engine:
        answer = engine.run("gaussian-blur", image).statistics
    assert answer["device_peak"] > 0 and answer["host_peak"] + answer["device_peak"] < 60 * MIB


def test_with_little_address_space_a_job_is_done_or_refused():
    image = images.noise(2500, 700, "rgba", "u8-perceptual")
    chain = [
        step("convolve", matrix=random_matrix(61, 61, low=0)),
        busy("lens-blur", radius=90),
        busy("canny"),
        step("gaussian-blur", sigma=5),
        busy("local-contrast"),
    ]
    refused = []
    for spare in (5, 20, 40, 60, 75, 90, 120, 160, 220, 2000):
        with closing(Engine(BACK_ENDS["cpu"])) as engine:
            process = engine.driver.process.pid
            # The driver holds the source and the result itself.
            limit = 1024 * status_kib(process, "VmSize") + 3 * image.pixels.nbytes + spare * MIB
            resource.prlimit(process, resource.RLIMIT_AS, (limit, limit))
            try:
                engine.run(chain, image)
            except Refusal as refusal:
                assert "memory" in str(refusal)
                refused.append(spare)
    assert 5 in refused and 2000 not in refused
