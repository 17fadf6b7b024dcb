"""Long work shares the process: with other threads, with Ctrl-C and with forked workers."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import marginal
import numpy as np
import pandas as pd
import pytest
from conftest import COMMAND, MODEL, TABLE


def endless(**options):
    """Days of work."""
    numbers = np.random.default_rng(1).uniform(3, 6, (90, 31))
    table = pd.DataFrame(numbers, columns=["experimental", *(f"m{k}" for k in range(30))])
    table.insert(0, "site", [f"s{k}" for k in range(90)])
    marginal.pka.evaluate(table, estimator="bic", splits=10_000, threads=1, **options)


def test_another_thread_runs_during_the_work_and_its_ctrl_c_stops_it():
    begun = threading.Event()

    def interrupt():
        begun.wait()
        assert marginal.score(MODEL, threads=2).length == 76
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless(progress=lambda *_: begun.set())
    # It would wait for ever if the one thread were still at work.
    assert marginal.score(MODEL, threads=1).length == 76


def test_progress_is_told_to_a_function_whose_exception_stops_the_work():
    def watch(stage, done, total):
        if total:
            raise TimeoutError(stage, total)

    with pytest.raises(TimeoutError) as caught:
        endless(progress=watch)
    assert caught.value.args[0] and caught.value.args[1] >= 10_000


def test_progress_is_shown_on_standard_error(monkeypatch):
    class Terminal:
        def isatty(self):
            return True

        def write(self, text):
            if " of " in text:
                raise TimeoutError(text)

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(TimeoutError, match="of 10,000"):
        endless()


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_rank_after_their_parent_has(method):
    expected = marginal.rank(MODEL)
    with multiprocessing.get_context(method).Pool(2) as workers:
        assert workers.map_async(marginal.rank, [MODEL] * 4).get(300) == [expected] * 4
        with pytest.raises(marginal.NothingLeftError):
            workers.apply_async(marginal.rank, [TABLE]).get(300)


def test_the_command_has_its_exit_codes_and_serves_until_ctrl_c(tmp_path):
    for words, code in [(["rank", "absent"], 1), (["rank"], 2), (["--version"], 0)]:
        done = subprocess.run([COMMAND, *words], capture_output=True, text=True, check=False)
        assert done.returncode == code
    assert done.stdout == f"marginal {marginal.__version__}\n"
    serve = [COMMAND, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        assert "listening" in server.stderr.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(300) == 0


def test_importing_is_light():
    code = "import sys, marginal; assert not {'numpy', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
