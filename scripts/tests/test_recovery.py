"""The runner on a fake native suite that exits, crashes, hangs or loses its device."""

import json
import signal

import pytest

from runner_helpers import (load_cases, count_visits, read_events, get_verdicts, install_fake_suite,
                            make_fake_faults,
                            run_list, start_runner, wait_until, write_executable)

ROW = "Fake,./fake A B C\n"
ALL_PASS = dict.fromkeys("ABC", "pass")
REMOTE = "--out out --wrapper env"


@pytest.fixture(autouse=True)
def fake_suite(tmp_path):
    install_fake_suite(tmp_path)


@pytest.mark.parametrize("action, rule", [("exit 1", "exit"), ("exit 7", "exit"),
                                          ("exit 255", "exit"), ("signal SIGSEGV", "crash")])
def test_a_bad_exit_after_the_last_case_fails_the_row(tmp_path, action, rule):
    result = run_list(tmp_path, ROW, "--out out", make_fake_faults(["teardown", action, None]))
    results = load_cases(tmp_path / "out")
    assert result.returncode == 1 and [failure["rule"]
                                       for failure in results["(row)"].failures] == [rule]
    assert ("driver message at teardown" in result.text) == (rule == "exit")
    assert [results[name].verdict for name in "ABC"] == ["pass"] * 3
    assert run_list(tmp_path, ROW, "--out out --resume").returncode == 1


@pytest.mark.parametrize("ending", ['"$@"; exit 1', '"$@" | grep -av \'"done"\'',
                                    '"$@" | sed \'/"done"/s/pass/fail/\''])
def test_a_wrapper_that_contradicts_the_cases_fails_the_row(tmp_path, ending):
    write_executable(tmp_path / "wrap", f'#!/bin/sh\n[ "$2" = --plan ] && exec "$@"\n{ending}\n')
    assert run_list(tmp_path, ROW, "--out out --wrapper ./wrap").returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "(row)": "fail"}


def test_a_pass_that_leaves_out_tiles_is_unfinished(tmp_path):
    result = run_list(tmp_path, ROW, "--out out", make_fake_faults(["B", "truncate", None]))
    assert result.returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "B": "unfinished"}


@pytest.mark.parametrize("occurrences, status, row_verdicts",
                         [(None, 1, {"(row)": "timeout"}), ([1], 0, {})])
def test_an_interrupted_teardown_is_unfinished_until_it_is_repeated(tmp_path, occurrences, status,
                                                                    row_verdicts):
    hung = make_fake_faults(["teardown", "hang", occurrences])
    with start_runner(tmp_path, ROW, "--out out", hung) as runner:
        wait_until(lambda: read_events(tmp_path / "out").count("end") == 3
                   and count_visits(tmp_path, "teardown"))
        runner.send_signal(signal.SIGINT)
        assert "Testing incomplete" in runner.communicate()[0]
    assert run_list(tmp_path, None, "--merge out").returncode == 1
    assert run_list(tmp_path, ROW, "--out out --resume --timeout 3", hung).returncode == status
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, **row_verdicts}
    assert all(map(json.loads, (tmp_path / "out/journal.jsonl").read_text().splitlines()))


def test_no_prefix_of_a_journal_passes_before_the_exit_of_its_process(tmp_path):
    assert run_list(tmp_path, ROW, "--out out").returncode == 0
    lines = (tmp_path / "out/journal.jsonl").read_text().splitlines(keepends=True)
    for line_count in range(1, read_events(tmp_path / "out").index("exit") + 1):
        (tmp_path / "out/journal.jsonl").write_text("".join(lines[:line_count]))
        assert "unfinished" in get_verdicts(tmp_path / "out").values()


def test_cases_after_a_stop_on_failure_are_unfinished_until_resumed(tmp_path):
    row, failing = "Fake,./fake -s A B C\n", make_fake_faults(["A", "fail", None])
    assert run_list(tmp_path, row, "--out out", failing).returncode == 1
    assert get_verdicts(tmp_path / "out") == {"A": "fail", "B": "unfinished", "C": "unfinished"}
    assert count_visits(tmp_path, "open") == 1
    assert run_list(tmp_path, row, "--out out --resume", failing).returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "A": "fail"}


def test_shards_that_stopped_early_merge_as_unfinished(tmp_path):
    for index in 1, 2:
        run_list(tmp_path, "Fake,./fake -s A B\n", f"--out s{index} --shard {index}/2",
                 make_fake_faults(["A", "fail", [1]]))
    assert run_list(tmp_path, None, "--merge s1 s2").returncode == 1
    assert get_verdicts(tmp_path / "s1", tmp_path / "s2") == {"A": "fail", "B": "unfinished"}


@pytest.mark.parametrize("fault_list", [
    [["B", "exit 255", [1]]],
    [["B", "exit 255", [1, 2]]],
    [["B", "lose", [1]], ["open", "exit 1", [2, 3]]],
    [["B", "lose", [1]], ["open", "replace", [2]]],
    [["C", "lose", [1, 2]], ["plan", "exit 255", [1]]],
    [["teardown", "exit 255", [1]]],
], ids=["connection", "connection twice", "slow reset", "other device", "last case", "teardown"])
def test_a_loss_that_no_case_repeats_is_a_warning(tmp_path, fault_list):
    result = run_list(tmp_path, ROW, REMOTE, make_fake_faults(*fault_list))
    assert result.returncode == 0, result.text
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "(row)": "warning"}
    assert '"Other"' not in (tmp_path / "out/journal.jsonl").read_text()
    result = run_list(tmp_path, None, "--merge out --strict")
    assert result.returncode == 1 and "device-lost" in result.text


@pytest.mark.parametrize("case, action, verdict, rule", [("B", "lose", "fail", "api"),
                                                         ("C", "exit 255", "crash", "crash")])
def test_a_case_that_repeats_a_loss_in_isolation_fails(tmp_path, case, action, verdict, rule):
    assert run_list(tmp_path, ROW, REMOTE, make_fake_faults([case, action, None])).returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, case: verdict}
    assert load_cases(tmp_path / "out")[case].failures[0]["rule"] == rule


@pytest.mark.parametrize("fault_list", [
    [["B", "exit 255", None], ["open", "exit 255", list(range(2, 99))]],
    [["B", "lose", None], ["C", "lose", None], ["A", "lose", list(range(2, 99))]],
], ids=["never opens", "opens but runs nothing"])
def test_a_device_that_stays_lost_leaves_cases_for_resume(tmp_path, fault_list):
    assert run_list(tmp_path, ROW, REMOTE, make_fake_faults(*fault_list)).returncode == 1
    assert get_verdicts(tmp_path / "out") == {"A": "pass", **dict.fromkeys(["B", "C", "(row)"],
                                                                           "unfinished")}
    assert run_list(tmp_path, ROW, f"{REMOTE} --resume").returncode == 0
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "(row)": "warning"}


@pytest.mark.parametrize("point, action, candidates", [
    ("B", "signal SIGSEGV", ["B"]), ("B", "exit 0", ["B"]), ("open", "signal SIGSEGV", [])])
def test_a_crash_that_no_case_repeats_is_unattributed(tmp_path, point, action, candidates):
    assert run_list(tmp_path, ROW, "--out out",
                    make_fake_faults([point, action, [1]])).returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "(row)": "crash"}
    assert load_cases(tmp_path / "out")["(row)"].failures[0]["candidates"] == candidates


def test_the_fingerprint_of_a_crash_depends_on_its_signal_only(tmp_path):
    for name, options, signal_name in [("one", "", "SIGSEGV"), ("two", "--jobs 3", "SIGSEGV"),
                                       ("abort", "", "SIGABRT")]:
        run_list(tmp_path, ROW, f"--out {name} {options}",
                 make_fake_faults(["B", f"signal {signal_name}", None]))
    first, second, abort = (load_cases(tmp_path / name)["B"].failures[0]
                            for name in ("one", "two", "abort"))
    assert first["fingerprint"] == second["fingerprint"] != abort["fingerprint"]
    assert first["severity"] == "failure"


def test_a_driver_that_always_hangs_stops_its_row(tmp_path):
    row = f"Fake,./fake {' '.join(f'C{index}' for index in range(40))}\n"
    result = run_list(tmp_path, row, "--out out --timeout 1", make_fake_faults(["*", "hang", None]))
    verdicts = list(get_verdicts(tmp_path / "out").values())
    assert result.returncode == 1 and "--resume retries the remaining" in result.text
    assert 0 < verdicts.count("timeout") <= 5 and verdicts.count("unfinished") >= 36


def test_neighboring_cases_that_hang_do_not_stop_their_row(tmp_path):
    hung = make_fake_faults(*([name, "hang", None] for name in "ABCDE"))
    row = f"Fake,./fake {' '.join('ABCDEFGHIJKLMNOPQRST')}\n"
    run_list(tmp_path, row, "--out out --timeout 1", hung)
    verdicts = get_verdicts(tmp_path / "out")
    assert [verdicts[name] for name in "ABCDE"] == ["timeout"] * 5
    assert "unfinished" not in verdicts.values()


def test_text_that_resembles_a_record_stays_text(tmp_path):
    texts = ["{x}", "[{}", "{}", '{"event":"end"}', '{"event":[]}', '{"event":"built","batch":9}',
             '{"event":"end","case":"Z","first_tile":0,"next_tile":4,"verdict":"pass"}']
    printing = make_fake_faults(["B", "print " + "\n".join(f"a\x1e{text}" for text in texts), None],
                                ["plan", "print \x1e{x}", None])
    assert run_list(tmp_path, ROW, "--out out", printing).returncode == 0
    assert get_verdicts(tmp_path / "out") == ALL_PASS
    assert "{x}" in load_cases(tmp_path / "out")["B"].output


def test_a_runner_that_plans_while_another_runs_does_not_modify_its_journal(tmp_path):
    write_executable(tmp_path / "gate", '#!/bin/sh\ntouch waiting\n'
                     'while [ ! -e proceed ]; do sleep 0.05; done\nexec "$@"\n')
    with start_runner(tmp_path, ROW, "--out out --wrapper ./gate") as late_runner:
        wait_until((tmp_path / "waiting").exists)
        first = run_list(tmp_path, ROW, "--out out", make_fake_faults(["B", "fail", None]))
        (tmp_path / "proceed").touch()
        assert "already holds results" in late_runner.communicate()[0]
    assert (first.returncode, late_runner.returncode) == (1, 255)
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "B": "fail"}


@pytest.mark.parametrize("point", ["plan", "B"])
def test_a_killed_runner_leaves_no_earlier_pass(tmp_path, point):
    environment = {"CL_CONFORMANCE_RESULTS_FILENAME": "results.json"}
    assert run_list(tmp_path, ROW, "--junit junit.xml", environment).returncode == 0
    hung = {**environment, **make_fake_faults([point, "hang", None])}
    with start_runner(tmp_path, ROW, "--junit junit.xml", hung) as runner:
        wait_until(lambda: count_visits(tmp_path, point) == 2)
        runner.kill()
    assert json.loads((tmp_path / "results.json").read_text())["results"] == dict.fromkeys("ABC",
                                                                                           "fail")
    assert point == "plan" or not (tmp_path / "junit.xml").read_text()


@pytest.mark.parametrize("rows, arguments", [
    (ROW, "--jobs 0"), (ROW, "--baseline absent.csv"), (ROW, "Typo"), (ROW, "--out out"),
    (f"Bad,./fake 'A\n{ROW}", ""), (None, "absent.csv"), (None, "--merge absent")])
def test_a_rejected_command_leaves_no_earlier_pass(tmp_path, rows, arguments):
    path = tmp_path / "results.json"
    environment = {"CL_CONFORMANCE_RESULTS_FILENAME": path.name if rows else str(path)}
    assert run_list(tmp_path, ROW, "--out out", environment).returncode == 0
    assert run_list(tmp_path, rows, arguments, environment).returncode == 255
    assert json.loads(path.read_text())["results"] == dict.fromkeys("ABC", "fail")


def test_a_shard_gives_no_khronos_pass_to_a_test_that_failed_in_another(tmp_path):
    path = tmp_path / "results.json"
    environment = {"CL_CONFORMANCE_RESULTS_FILENAME": path.name,
                   **make_fake_faults(["A", "fail", [1]], ["B", "fail", [2]])}
    for index in 1, 2:
        run_list(tmp_path, ROW, f"--out s{index} --shard {index}/2", environment)
    assert json.loads(path.read_text())["results"] == {"B": "fail"}
    run_list(tmp_path, None, "--merge s1 s2", environment)
    assert json.loads(path.read_text())["results"] == {"A": "fail", "B": "fail", "C": "pass"}


def test_a_row_that_cannot_be_planned_fails_in_a_shared_results_file(tmp_path):
    run_list(tmp_path, f"{ROW}Empty,./fake\n", "",
             {"CL_CONFORMANCE_RESULTS_FILENAME": "results.json"})
    results = json.loads((tmp_path / "results.json").read_text())["results"]
    assert results == {**ALL_PASS, "(row)": "fail"}
