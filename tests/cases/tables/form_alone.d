// Outside a row these are plain numbers, also as statements.
BEGIN { as_key(1); as_duration(2); as_size(3); as_seconds(4); as_decimal(5, 1); as_percent(6, 7); }
BEGIN { printf("%d %g\n", as_key(1) + as_size(2), as_percent(1, 4)); exit(0); }
// stdout: 3 25
// stdout:
