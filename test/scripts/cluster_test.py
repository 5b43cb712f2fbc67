"""The MPI sample gives one result on any number of ranks."""
import array
import unittest

from harness import BUILD, Case, run

# For Open MPI: over loopback alone, on however few cores, and also as root in a container.
OPTIONS = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo", "OMPI_MCA_oob_tcp_if_include": "lo",
           "OMPI_MCA_plm": "isolated", "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1",
           "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe", "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
SIDE, STEPS = 23, 60


def heat(ranks, *arguments):
    return run("mpiexec", "-n", ranks, BUILD / "samples/cluster/heat", *arguments, **OPTIONS)


def reference():
    plate = {}
    for _ in range(STEPS):
        plate.update({(-1, x): 100 for x in range(SIDE)})
        plate = {(y, x): sum(plate.get(cell, 0) for cell in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]) / 4
                 for y in range(SIDE) for x in range(SIDE)}
    return list(plate.values())


class Heat(Case):
    def plate(self, ranks):
        file = self.folder / f"{ranks}.bin"
        self.assertIn("mean temperature", self.succeeds(heat(ranks, SIDE, STEPS, file)))
        return array.array("f", file.read_bytes())

    def test_ranks_agree(self):
        alone = self.plate(1)
        for got, expected in zip(alone, reference(), strict=True):
            self.assertAlmostEqual(got / expected, 1, places=4)
        self.assertEqual(self.plate(2), alone)
        self.assertEqual(self.plate(3), alone)

    def test_fewer_rows_than_ranks(self):
        self.fails(heat(2, 1), 2, "SIDE must be from 2")


unittest.main(verbosity=2)
