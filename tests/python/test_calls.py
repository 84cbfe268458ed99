"""Arguments, errors, warnings, callbacks, threads and Ctrl-C."""

import inspect
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import traceback
import warnings
from concurrent.futures import ThreadPoolExecutor

import availab as av
import pytest
from availab import _errors, _native

QUEUE = {"clusters": [{"nodes": 1}, {"nodes": 1}], "arrivals": 2, "tasks": 1, "runtime": 1, "jobs": 200}


def test_every_function_of_the_manual_is_there_with_its_help(command):
    names = {word.partition("(")[0] for word in command("doc").stdout.split() if "(" in word}
    assert len(names) > 300
    for name in names:
        module, _, own = name.rpartition("::")
        function = getattr(getattr(av.std, module) if module else av, own)
        assert "In Rhai" in function.__doc__ and inspect.signature(function), name
    assert {"path", "layout", "from_"} < inspect.signature(av.read_trace).parameters.keys()
    from availab.std.seti import method

    assert "sum" not in av.__all__ and "fit" in av.__all__ and method.__doc__


def test_arguments_are_checked_as_python_does(t):
    assert av.quantile(p=0.5, xs=[1, 3]) == 2 and all(
        av.mean_ci([1, 2], {"level": 0.5}) == av.mean_ci([1, 2], level=0.5)
    )
    assert t.window(from_=t.from_, to=t.from_ + 9).to == t.from_ + 9 and av.summary(t, by="rack") == t.summary(
        by="rack"
    )
    for call in [av.weibull, lambda: av.sqrt(1, 2), lambda: av.sqrt(1, base=2), lambda: av.sqrt(object()), av.Trace]:
        with pytest.raises(TypeError):
            call()
    with pytest.raises(av.BadArgumentError, match="did you mean `level`"):
        av.mean_ci([1, 2], levl=0.5)
    with pytest.raises(AttributeError, match="mtbf"):
        _ = t.summary().mtbf
    cycle = []
    cycle.append(cycle)
    with pytest.raises(RecursionError):
        av.mean(cycle)


def test_each_kind_of_error_has_a_class_and_a_bad_row_its_place():
    assert sorted(_errors._CLASSES) == sorted(_native.ERROR_KINDS)
    with open("log.csv", "w") as log:
        log.write("host,start,end\na,1,2\nb,soon,4\n")
    with pytest.raises(av.BadInputError) as raised:
        av.read_trace("log.csv", layout="outages")
    assert (raised.value.file.name, raised.value.line) == ("log.csv", 3) and isinstance(raised.value, av.Error)
    with pytest.raises(av.ScriptError, match=r"let x = 1 \+;"):
        av.Workbench().eval("let x = 1 +;")


def test_a_warning_points_at_the_callers_line_and_can_be_an_error():
    censored = av.durations([1, 2], [False, True])
    with pytest.warns(av.AvailabWarning, match="censored") as caught:
        censored.mean()
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        with pytest.raises(av.AvailabWarning):
            censored.mean()
        assert av.quietly(censored.mean) == 1.5


class Refusal(Exception):
    pass


@pytest.mark.parametrize(
    "use",
    [
        lambda f: av.simulate_broker(policy=f, **QUEUE),
        lambda f: av.par_map(range(50), f),
        lambda f: av.bootstrap([1, 2, 3], f),
        lambda f: av.par_map([1], lambda x: av.find_root(f, 0, 1)),
        lambda f: av.Workbench().eval("try { f.call(1) } catch { 0 }", f=f),
        lambda f: av.run("seti", hosts=60, most=3, simulate=False, metric=f),
    ],
)
@pytest.mark.filterwarnings("ignore::availab.AvailabWarning")
def test_a_callbacks_exception_comes_back_as_itself(use):
    refusal = Refusal()

    def refuse(*_):
        raise refusal

    with pytest.raises(Refusal) as raised:
        use(refuse)
    assert raised.value is refusal and "in refuse" in "".join(traceback.format_exception(raised.value))
    assert av.sqrt(4) == 2


def test_a_policy_keeps_its_state_in_an_object():
    class Turns:
        count = 0

        def __call__(self, view):
            self.count += 1
            return self.count % 4 == 0 and 1 or 0

    assert list(av.simulate_broker(policy=Turns(), **QUEUE).routed) == [150, 50]
    with pytest.raises(TypeError, match="own state"):
        av.simulate_broker(policy={"state": 0, "choose": Turns()}, **QUEUE)
    with pytest.raises(av.Error, match="7"):
        av.simulate_broker(policy=lambda view: 7, **QUEUE)


def test_a_mechanism_in_python_equals_the_built_in_one():
    def second_price(view):
        return av.std.auctions.second_price()(view)

    market = {"providers": 5, "users": 20, "steps": 40, "seed": 2}
    assert (
        av.simulate_market(mechanism=second_price, **market).revenue
        == av.simulate_market(mechanism="second_price", **market).revenue
    )


@pytest.mark.parametrize("threads", [1, 4])
def test_nested_parallel_work_and_threads_of_a_callback_do_not_deadlock(threads):
    av.set_threads(threads)

    def inner(x):
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(av.sqrt, [x * x] * 2))

    assert av.par_map(range(6), lambda n: sum(av.par_map(range(n), inner))) == [0, 0, 2, 6, 12, 20]
    bench = av.Workbench()
    with pytest.raises(av.Error, match="busy"):
        bench.eval("f.call()", f=lambda: bench.eval("1"))


def test_a_workbench_that_is_collected_in_a_callback_starts_no_other_task_there():
    av.set_threads(2)
    benches, here = [av.Workbench(threads=1) for _ in range(16)], threading.local()
    for bench in benches:
        bench.eval("let x = 1;")

    def is_inside_another(_):
        was_inside, here.is_inside = getattr(here, "is_inside", False), True
        benches.pop()
        here.is_inside = was_inside
        return was_inside

    assert not any(av.par_map(range(4), lambda _: any(av.par_map(range(4), is_inside_another))))


def test_native_work_releases_the_gil_and_stops_on_ctrl_c():
    # The timer could not fire if the endless loop held the GIL.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    bench = av.Workbench()
    with pytest.raises(KeyboardInterrupt):
        bench.eval("loop {}")
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        av.simulate_broker(**{**QUEUE, "jobs": 20_000_000, "tasks": 1000, "arrivals": 2000})
    assert bench.eval("1 + 1") == 2 and av.sqrt(4) == 2


def mean_of(trace):
    return av.mean(trace.downtimes().values)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_can_use_it(method, t):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(mean_of, [t]).get(60) == mean_of(t)


def test_a_workbench_keeps_its_state_and_its_closures_work_outside_it(capsys):
    bench = av.Workbench()
    assert bench.eval("fn twice(x) { 2 * x } x.mean()", x=[1, 2, 3]) == 2
    closure = bench.eval('print("made"); |y| twice(y) + x[0]')
    assert closure(5) == 11 and av.par_map([1, 2], closure) == [3, 5] and capsys.readouterr().out == "made\n"
    assert bench.eval("#{ from: 1, rows: [()] }").from_ == 1


@pytest.mark.filterwarnings("ignore::availab.AvailabWarning")
def test_a_study_takes_a_trace_and_saves_a_folder_that_verifies(t, command):
    run = av.run("analyze", input=t, cost=60)
    assert run.records.summary == t.summary() and len(run.findings) <= 6
    assert {type(value) for value in run.shown.values()} >= {av.Table, av.Figure}
    run = av.run("review", input="examples/outages.csv", read={"layout": "outages", "fleet": 48})
    assert run.save("run", paper=True).exists() and command("verify", "run").returncode == 0
    with pytest.raises(av.BadArgumentError, match="`cost`"):
        av.run("analyze", costs=1)


def test_the_installed_command_sweeps_and_has_its_exit_statuses(command):
    with open("study.rhai", "w") as study:
        study.write('record("twice", 2 * param("x", 1, ""))')
    assert command("sweep", "study.rhai", "--vary", "x=1,2", "--out", "sweep").returncode == 0
    assert list(av.read_table("sweep/results.csv").twice) == [2, 4]
    assert [command(*words).returncode for words in [["eval", "nope"], ["nope"], ["eval", 'check("a", false)']]] == [
        1,
        2,
        3,
    ]


def test_it_needs_no_other_package():
    code = """import sys, availab as av
av.fit([1, 2, 5], "weibull").dist.sample(3)[0]; repr(av.table({"x": [1]})); av.std.lemons
assert not {"numpy", "pandas", "polars", "pyarrow", "IPython"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is read only on Linux")
@pytest.mark.parametrize("megabytes", [1200, 1350, 1500])
def test_it_runs_under_a_batch_systems_limit_on_address_space(megabytes):
    code = "import availab as av; assert av.exponential(1).sample(2_000_000).mean() > 0.99"
    limited = f'ulimit -v {megabytes}000 && exec "$0" -c "$1"'
    subprocess.run(["sh", "-c", limited, sys.executable, code], check=True)
