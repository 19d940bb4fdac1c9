// A graph ends after 500 rows, and its last frame still has the weight of all that is below it.
profile-* { @[ustack(1000)] = count(); }
// run: sample() { echo 'app 1/1 [000] 1.000000: 1 cpu-clock:'; seq 600 | sed 's|.*|\t400108 f&+0x8 (/bin/app)|'; echo; }
// run: sample | dtq -qs deep.d -r - --format svg | grep 'class="remark"\|>f10[01]<'
// stdout: <text class="remark" y="40">Frames below the first 500 are not drawn. They count in their callers.</text>
// stdout: 1, 100.00%; self 0, 0.00%</title><rect width="100%" height="100%" fill="#fab26b"/><text x="3" y="12">f101</text></svg>
