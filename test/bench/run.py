#!/usr/bin/env python3
"""Runs the benchmarks of a build folder. Usage: run.py BUILD [--tuning NAME]... [NAME...]

The names are patterns, algorithms, shapes, checked, tuner, instructions, compile, build, start, many_kernels, offload, data, gl and vulkan, which are measured here, and those of `oclpp bench`.
The sample kernels run with each tuning that is given, and the first is held against the targets.
"""
import functools
import os
import pathlib
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(sys.argv[1]).resolve()
BENCH = BUILD / "test/bench"


def report(met, text):
    print(f"{'' if met is None else 'met' if met else 'MISSED':8}{text}", flush=True)


def built(name):
    """Gives the path of a program that is built only where the peers are installed."""
    if not (BENCH / name).exists():
        sys.exit(f"{name} was not built. It needs CLHPP and Boost.Compute (Debian and Ubuntu: opencl-clhpp-headers libboost-dev). "
                 f"Install them, and run: meson setup --reconfigure -Dbenchmarks=enabled {BUILD}")
    return BENCH / name


def run(command, **env):
    return subprocess.run(command, env={**os.environ, **env}, check=True, capture_output=True, text=True)


def seconds(command, **env):
    start = time.perf_counter()
    run(command, **env)
    return time.perf_counter() - start


def medians(jobs, rounds):
    """Runs the jobs in turns; each gives its own time."""
    return map(statistics.median, zip(*([job() for job in jobs] for _ in range(rounds))))


def instructions():
    if not shutil.which("valgrind"):
        report(None, "instructions: not counted, since valgrind is missing")
        return

    def total(way, count):
        log = run(["valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}", built("launch_loop"), way, str(count)],
                  OCL_ICD_VENDORS=str(BUILD / "test/support"), OCLPP_DEVICE="null", OCLPP_CACHE="0").stderr
        return int(re.search(r"Collected : (\d+)", log)[1])

    def each(way):
        return round((total(way, 32000) - total(way, 16000)) / 16000)

    functor = each("KernelFunctor")
    report(None, f"instructions of KernelFunctor: {functor} ({each('references')} if declared with references); of the C API: {each('C')}")
    for way, text, target in [("args", "args(), a scalar changing", functor),
                              ("set_arg", "set_arg(), a scalar changing", functor),
                              ("buffer", "args(), a buffer changing", functor),
                              ("queues", "a scalar changing, another queue at work", 330),
                              ("size", "the work size changing", 330),
                              ("size and scalar", "the work size and a scalar changing", 330),
                              ("for_each", "the count of for_each changing", 330),
                              ("chain", "a step of a chain of 16", 110),
                              ("chain and queues", "the same, another queue at work", 110),
                              ("bound chain", "a step of a chain of 16 kernels with bound arguments", 110)]:
        count = each(way)
        report(count <= target, f"instructions, {text}: {count}, against {target}")


def compile_time():
    def job(source):
        return lambda: seconds([os.environ.get("CXX", "g++"), "-std=c++20", "-O2", f"-I{ROOT / 'include'}", f"-I{ROOT / 'kernels/include'}",
                                "-c", ROOT / source, "-o", os.devnull])

    ours, theirs = medians([job("samples/quick_start.cpp"), job("test/bench/quick_start_clhpp.cpp")], 7)
    report(ours <= 0.7 * theirs, f"compiling the quick start: {ours:.2f} s, {ours / theirs:.3f} of CLHPP's ({theirs:.2f})")
    ours, theirs = medians([job("samples/conjugate_gradients.cpp"), job("test/bench/conjugate_gradients_boost.cpp")], 3)
    report(ours <= 0.3 * theirs, f"compiling conjugate gradients: {ours:.2f} s, {ours / theirs:.3f} of Boost.Compute's ({theirs:.2f})")


def processor_seconds(*commands, **env):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    for command in commands:
        run(command, **env)
    return used() - before


def first_build():
    """Builds copies of the working tree from nothing, on two cores, with default options and no compiler cache."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    with tempfile.TemporaryDirectory() as folder:
        app = shutil.copytree(ROOT / "samples/subproject", pathlib.Path(folder) / "app")
        checkout = shutil.copytree(ROOT, app / "subprojects/oclpp", ignore=lambda at, names: [name for name in names if at == str(ROOT) and name.startswith(("build", "."))])
        cold = {"CCACHE_DISABLE": "1", "OCLPP_BUILD": f"{folder}/own", "OCLPP_CACHE": "0", "POCL_CACHE_DIR": f"{folder}/pocl"}

        one_line = app / "one_line.cpp"
        one_line.write_text("#include <CL/opencl.hpp>\nint main() { return cl::Platform::getDefault()() == nullptr; }\n", encoding="utf-8")
        theirs, = medians([lambda: processor_seconds(["g++", "-O2", one_line, "-o", app / "one_line", "-lOpenCL"])], 5)
        ours = processor_seconds(["meson", "setup", app / "build", app, "--force-fallback-for=oclpp"], ["ninja", "-C", app / "build"], **cold)
        report(ours <= 60 * theirs, f"first build of a subproject: {ours:.0f} s of processor time, {ours / theirs:.0f} times a one-line CLHPP program's ({theirs:.2f})")

        took = seconds([checkout / "dev", "run", "saxpy"], **cold)
        report(took <= 120, f"first ./dev run saxpy, on {len(os.sched_getaffinity(0))} cores: {took:.0f} s")
        (checkout / "lib/runtime/event.cpp").touch()
        report(None, f"the command again, after a change to one file of the library: {seconds([checkout / 'dev', 'build', 'samples/cli/oclpp'], **cold):.0f} s")
    os.sched_setaffinity(0, cores)


def start():
    program = [built("first_result")]
    with tempfile.TemporaryDirectory() as folder:
        cold = {"OCLPP_CACHE_DIR": f"{folder}/cold", "POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}

        def first():
            shutil.rmtree(cold["OCLPP_CACHE_DIR"], ignore_errors=True)
            return seconds(program, **cold)

        once, again = medians([first, lambda: seconds(program, **cold)], 5)
        on_pocl = "pthread" in run([built("device_bench"), "cache"]).stdout.splitlines()[0] or None
        report(on_pocl and once >= 10 * again,
               f"second start, the driver's cache off: {again * 1e3:.0f} ms, {once / again:.1f} times as fast as the first ({once * 1e3:.0f})")

        warm = {"OCLPP_CACHE_DIR": f"{folder}/warm"}
        jobs = [lambda: seconds(program, **warm, OCLPP_CACHE="0"), lambda: seconds(program, **warm)]
        list(medians(jobs, 2))
        without, cached = medians(jobs, 21)
        report(cached <= without,
               f"second start, the driver's cache warm: {cached * 1e3:.0f} ms, {cached / without:.3f} of OCLPP_CACHE=0 ({without * 1e3:.0f})")


def many_kernels():
    """Times whole processes. The driver's own cache is as it comes: empty for a first run, and filled for a later one."""
    with tempfile.TemporaryDirectory() as folder:
        def job(way, launched, is_first):
            if is_first:
                shutil.rmtree(f"{folder}/{way}", ignore_errors=True)
            caches = {name: f"{folder}/{way}/{name}" for name in ["OCLPP_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR"]}
            return seconds([built("many_kernels"), way, str(launched)], **caches)

        for launched in [1, 40]:
            for is_first, target, rounds in [(True, 1.25, 9 if launched == 1 else 3), (False, 1, 21)]:
                ours, theirs = medians([functools.partial(job, way, launched, is_first) for way in ["oclpp", "C"]], rounds)
                report(ours <= target * theirs, f"40 kernels, {launched} launched, {'first' if is_first else 'later'} run: "
                                                f"{ours * 1e3:.0f} ms, {ours / theirs:.3f} of the C API's ({theirs * 1e3:.0f})")


def offload():
    """The program times itself, from the start of main until the result has been read."""
    program = built("offload_start")
    off = {"POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1", "OCLPP_CACHE": "0"}
    with tempfile.TemporaryDirectory() as folder:
        manifest = pathlib.Path(folder) / "manifest"
        manifest.write_text("oclpp-offload manifest 1\naxpy<float>\n")
        # Made now and not by the build, so that the binary is for the device that is measured.
        forms = {"source": ["--source-only"], "binary": ["--device", os.environ.get("OCLPP_DEVICE") or "all"]}
        for form, options in forms.items():
            run([BUILD / "lib/offload/tool/oclpp-offload", "device", manifest, ROOT / "test/bench/axpy.cl", "-o", f"{folder}/{form}", *options])

        for items, has_target in [(65536, True), (1000, False)]:
            best = dict.fromkeys(forms, float("inf"))
            for form in [*forms] * 7:
                taken, took, backend = run([program, f"{folder}/{form}", str(items)], **off).stdout.split()
                if taken != form:
                    sys.exit(f"offload: the kernel came from {taken}, not from {form}")
                best[form] = min(best[form], float(took))
            ratio = best["source"] / best["binary"]
            report(ratio >= 8 if has_target and backend == "pocl" else None,
                   f"offload, first result of for_each({items}), all caches off: {best['binary'] * 1e3:.0f} ms from a binary, "
                   f"{ratio:.1f} times as fast as from source ({best['source'] * 1e3:.0f})")


def data():
    subprocess.run([sys.executable, ROOT / "test/cli/data_bench.py", BUILD / "samples/cli/oclpp"], check=False)


def patterns():
    subprocess.run([built("patterns_bench")], check=True)


def algorithms():
    subprocess.run([built("algorithms_bench")], check=True)


def checked():
    subprocess.run([built("tools_bench"), "checked"], check=True)
    if shutil.which("oclgrind"):
        report(None, "under Oclgrind, scaled up from 2^16: " + re.search(r"no checks \((.*)\)", run(["oclgrind", built("tools_bench"), "checked"], OCLPP_DEVICE="").stdout)[1] + " ms")


def tuner():
    if "tuner" in names:
        subprocess.run([built("tools_bench"), "tuner"], check=True)
    else:
        report(None, "tuner: measured only if it is named, since it builds more than 1,000 variants")


def optional(name, need):
    if (BENCH / f"{name}_bench").exists():
        subprocess.run([BENCH / f"{name}_bench"], check=True)
    else:
        report(None, f"{name}: not measured, since that needs {need}")


OWN = {"patterns": patterns, "algorithms": algorithms, "checked": checked, "tuner": tuner, "shapes": lambda: optional("shapes", "nvcc"),
       "gl": lambda: optional("gl", "the OpenGL module"), "vulkan": lambda: optional("vulkan", "the Vulkan module"),
       "instructions": instructions, "compile": compile_time, "build": first_build, "start": start,
       "many_kernels": many_kernels, "offload": offload, "data": data}
names = sys.argv[2:]
on_device = [name for name in names if name not in OWN]
if on_device or not names:
    if status := subprocess.run([built("device_bench"), *on_device]).returncode:
        sys.exit(status)
for name, benchmark in OWN.items():
    if name in names or not names:
        benchmark()
