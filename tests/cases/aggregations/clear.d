// clear() keeps the keys, and the functions start over.
BEGIN { @sum["a"] = sum(5); @sum["b"] = sum(6); @min["a"] = min(1); @avg["a"] = avg(100); }
BEGIN { clear(@sum); clear(@min); clear(@avg); printa("%s %@d\n", @sum); }
BEGIN { @sum["a"] = sum(2); @min["a"] = min(9); @avg["a"] = avg(4); exit(0); }
END { printa("%s %@d %@d %@d\n", @sum, @min, @avg); }
// stdout: a 0
// stdout: b 0
// stdout: b 0 0 0
// stdout: a 2 9 4
// stdout:
