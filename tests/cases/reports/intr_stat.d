// NET_RX lasts 4 ms, of which eth0 has 2. In the window, eth0's entry is missing.
// run: dtq -s intr_stat -r two_cpus.ftrace interval=15ms
// run: dtq -s intr_stat -r two_cpus.ftrace --from 8ms --to 18ms
// run: dtq -s intr_stat -r three_faults.perf_script
// stdout:    AT  CPU  KIND    HANDLER      COUNT  PER S    TIME  OF CPU    MEAN     MAX
// stdout: 0.015    0  soft    NET_RX           1     67  2.00ms  13.33%  2.00ms  2.00ms
// stdout: 0.015    0  hard    eth0             1     67  2.00ms  13.33%  2.00ms  2.00ms
// stdout: 0.030    0  vector  local_timer      1     67  2.00ms  13.33%  2.00ms  2.00ms
// stdout: 0.040    1  vector  local_timer      1    100       -       -       -       -
// stdout:
// stdout: No interrupt began.
// stdout: Returns without their entry, whose time is left out: 2
// stdout:
// stdout:    AT  CPU  KIND  HANDLER  COUNT  PER S  TIME  OF CPU  MEAN  MAX
// stdout: 0.020    0  soft  TIMER        1     50     -       -     -    -
// stdout: Not recorded: hard vector
// stdout:
