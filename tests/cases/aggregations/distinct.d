// Cells follow their keys through trunc() and clear().
BEGIN { @d["a"] = distinct("x"); @d["b"] = distinct("x"); @d["b"] = distinct("y"); @d["b"] = distinct("x"); }
BEGIN { @p["a"] = percentile(5, 50); @p["b"] = percentile(7, 50); @p["b"] = percentile(9, 50); @p["b"] = percentile(8, 50); }
BEGIN { printa("%s %@d %@d\n", @d, @p); trunc(@d, 1); trunc(@p, 1); }
BEGIN { @d["b"] = distinct("z"); @p["b"] = percentile(1, 50); printa("%s %@d %@d\n", @d, @p); clear(@d); clear(@p); }
BEGIN { printa("%s %@d %@d\n", @d, @p); }
BEGIN { @d["b"] = distinct("x"); @p["b"] = percentile(-3, 50); printa("%s %@d %@d\n", @d, @p); exit(0); }
// stdout: a 1 5
// stdout: b 2 8
// stdout: b 3 7
// stdout: b 0 0
// stdout: b 1 -3
// stdout:
