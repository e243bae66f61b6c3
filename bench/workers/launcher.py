"""launcher.py REPORT SECONDS COMMAND...: runs a command and writes down what it cost.

A child's peak memory starts from its parent's size, so the parent has to be as small as this.
"""

import os
import signal
import sys
import time

report, limit, *command = sys.argv[1:]
start = time.perf_counter()
child = os.fork()
if not child:
    # The timer outlives exec, and its signal ends the program.
    signal.setitimer(signal.ITIMER_REAL, float(limit))
    os.execv(command[0], command)
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - start
peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(report, "w") as stream:
    print(os.waitstatus_to_exitcode(status), seconds, peak_bytes, file=stream)
