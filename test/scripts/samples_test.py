"""Each sample prints the right answer."""
import json
import re
import unittest

from harness import BUILD, Case, run

LAST_LINES = {
    "quick_start": "y[200007] = 10",
    "explicit_objects": "y[200007] = 10",
    "chain": "4 * 2 * 3 * 4 = 96",
    "sub_buffers_and_maps": "at the seam: 1023 -1024",
    "threads": "results: 10 20 30 40",
    "coroutines": "27 takes 111 steps, and 97 takes 118",
    "two_queues": "1 + ... + 10 = 55",
    "lending": "4 of 10 landed within a second",
    "pipeline": f"sum of squares = {sum(i * i for i in range(1000000))}",
    "images": " 32 36 44 48",
    "shared_memory": "depths: 0 3 -1",
    "all_devices": "steps in all: 131434424",
    # Exactly, x[i] is 2 - 2^-i.
    "conjugate_gradients": "x = 1.000 1.500 1.750 ... 2.000",
    # A Kalman filter gives 5.19.
    "particle_filter": "read 5.3, so it is near 5.2",
}


class Samples(Case):
    def check_answer(self, name, **env):
        """Gives what the sample wrote to standard error."""
        result = run(BUILD / "samples" / name, POCL_DEVICES="pthread", **env)
        if result.returncode == 77:
            self.skipTest(result.stdout)
        self.assertEqual(self.succeeds(result).splitlines()[-1], LAST_LINES[name])
        return result.stderr

    def test_answers(self):
        for name in LAST_LINES:
            with self.subTest(name):
                self.check_answer(name)

    def test_checked_mode_finds_nothing(self):
        for name in LAST_LINES:
            with self.subTest(name):
                self.assertNotIn("oclpp:", self.check_answer(name, OCLPP_CHECK="1"))

    def test_two_devices_each_get_a_share(self):
        with_one = self.succeeds(run(BUILD / "samples/all_devices", POCL_DEVICES="pthread"))
        if not re.fullmatch(r"\d+ numbers on (pthread|cpu)-.*\n.*\n", with_one):
            self.skipTest("needs PoCL as the only driver")
        shares = [int(line.split()[0]) for line in self.succeeds(run(BUILD / "samples/all_devices")).splitlines()[:-1]]
        self.assertEqual(sum(shares), 1000000)
        self.assertEqual([share > 0 for share in shares], [True, True])

    def test_trace_from_the_environment(self):
        file = self.folder / "out.json"
        result = run(BUILD / "samples/two_queues", OCLPP_TRACE=str(file))
        self.succeeds(result)
        self.assertRegex(result.stderr, r" 10 .* accumulate")
        events = json.loads(file.read_text(encoding="utf-8"))["traceEvents"]
        self.assertEqual(len([event for event in events if event["name"] == "thread_name"]), 2)
        writes, kernels = ([event for event in events if event["name"] == name] for name in ["write", "accumulate"])
        self.assertEqual([event["args"]["bytes"] for event in writes], [4 << 16] * 10)
        self.assertEqual({event["args"]["clock"] for event in kernels}, {"device"})
        self.assertNotEqual(writes[0]["tid"], kernels[0]["tid"])


unittest.main(verbosity=2)
