import os
import subprocess
import sys

import pytest

POLICY_OF_A_CHILD = """
import os, subprocess, sys
from quizapp.processes import confine_to_idle_cores, put_in_background
if sys.argv[1] == "background":
    put_in_background(os.getpid())
with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
    confine_to_idle_cores(child.pid)
    print(os.sched_getscheduler(child.pid) == os.SCHED_IDLE)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has an idle class")
@pytest.mark.parametrize("where", ["background", "foreground"])
def test_only_a_background_jobs_child_waits_for_idle_cores(where):
    printed = subprocess.check_output([sys.executable, "-c", POLICY_OF_A_CHILD, where], text=True)
    assert printed.strip() == str(where == "background" or os.nice(0) >= 15)
