"""How a process starts and ends. Usage: process_test.py AT_EXIT PLUGIN FIRST_CALL"""
import os
import sys
import unittest

from harness import Case, run

AT_EXIT, PLUGIN, FIRST_CALL = map(os.path.abspath, sys.argv[1:])


class Process(Case):
    def test_exit_status_is_zero(self):
        for case in ["statics", "thread_locals", "plugin", "launched", "launched_in_static", "queued", "queued_in_static"]:
            # With no cache, the driver's compiler is at work while the process ends.
            for cache in "011":
                with self.subTest(case=case, cache=cache):
                    self.succeeds(run(AT_EXIT, case, PLUGIN, POCL_KERNEL_CACHE=cache, OCLPP_CACHE=cache))

    @unittest.skipIf(os.environ["OCLPP_TEST_SANITIZER"] != "none", "needs a build without a sanitizer, which forks badly")
    def test_a_forked_child_gets_errors_and_waits_for_no_queue(self):
        self.succeeds(run(AT_EXIT, "forked"))

    def test_threads_make_the_first_call_together(self):
        for _ in range(10):
            self.succeeds(run(FIRST_CALL))


unittest.main(argv=sys.argv[:1], verbosity=2)
