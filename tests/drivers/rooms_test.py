"""The folders of drivers/ depend on each other in one direction."""

import re
import unittest

from harness import PROJECT

# Each may include those before it.
ROOMS = ["system", "explore", "findings", "report", "compile", "orders", "schedules", "cli", "mpi"]


class Rooms(unittest.TestCase):
    def test_includes_point_one_way(self):
        files = set(PROJECT.glob("drivers/*/*.[ch]pp"))
        self.assertEqual({file.parent.name for file in files}, set(ROOMS))
        for file in files:
            for room in re.findall(r'#include "drivers/(\w+)/', file.read_text()):
                self.assertLessEqual(ROOMS.index(room), ROOMS.index(file.parent.name), file)


if __name__ == "__main__":
    unittest.main()
