// A dash for the status, and a line without an ident.
// run: log() { printf '%s [02/Mar/2024:10:00:00 +0000] "GET /a HTTP/1.1" %s\n' '::1 - -' '- -' '::2 -' '200 5' '::3 - -' '404 1'; }
// run: log | dtq -qr - -n 'event::: { printf("%s %s %d %d\n", args->client, args->user, present(args->status), args->bytes); }'
// run: log | dtq -s http_summary -r -
// stdout: ::1 - 0 0
// stdout: ::2 - 1 5
// stdout: ::3 - 1 1
// stdout:
// stdout: REQUESTS  BYTES  PATHS   TIME  PER SECOND
// stdout:        3     6B      1  1.00s           3
// stdout:
// stdout: STATUS  REQUESTS  SHARE  BYTES
// stdout:    404         1  33.3%     1B
// stdout:    200         1  33.3%     5B
// stdout:      -         1  33.3%     0B
// stdout:
// stdout: REQUESTS   SHARE  4XX  5XX  BYTES  PATH
// stdout:        3  100.0%    1    0     6B  /a
// stdout:
// stdout: FROM                 REQUESTS  PER SECOND  4XX  5XX  BYTES
// stdout: 2024-03-02 10:00:00         3           3    1    0     6B
// stdout:
