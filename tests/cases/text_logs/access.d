// run: show() { dtq -qr ../../traces/access.log "$@"; }
// run: show -n 'event:::request { printf("%Y|%s|%s|%s|%s|%s|%d|%d|%s|%s\n", walltimestamp, args->client, args->user, args->method, args->path, args->protocol, args->status, args->bytes, args->referer, args->agent); }'
// Some lines have more than the usual fields.
// run: show -n 'event::: /present(args->host)/ { printf("%s\n", args->host); } event::: /present(args->upstream)/ { printf("%s %g %s\n", args->extra_1, args->extra_2, args->upstream); }'
// A key there neither replaces a usual field nor names the event.
// run: echo '::1 - - [02/Mar/2024:10:00:00 +0000] "GET /" 009 5 status=7 name=x ts=5' | dtq -qr - -n 'event::: { printf("%s %Y %d %s\n", probename, walltimestamp, args->status, args->name); }'
// The common format has no agent.
// run: echo '::1 - - [02/Mar/2024:10:00:00 +0000] "GET / HTTP/1.0" 200 5' | dtq -qr - -n 'event::: { trace(args->agent); }'
// stdout: 2024 Mar  2 09:00:00|192.0.2.1|-|GET|/index.html|HTTP/1.1|200|2326|-|curl/8.5.0
// stdout: 2024 Mar  2 09:00:01|192.0.2.2|ann lee|GET|/search?q=dtq|HTTP/2.0|200|512|https://example.com/|Mozilla/5.0 (X11; Linux x86_64)
// stdout: 2024 Mar  2 09:00:02|192.0.2.1|-|GET|/search?q=d|HTTP/1.1|503|19|-|curl/8.5.0
// stdout: 2024 Mar  2 09:00:03|2001:db8::7|""|POST|/login|HTTP/1.1|401|0|-|a \"quoted\" agent
// stdout: 2024 Mar  2 09:00:41|192.0.2.9|-||\x16\x03\x01||400|157|-|-
// stdout: 2024 Mar  2 09:01:10|192.0.2.1, 10.0.0.1|-|GET|/index.html|HTTP/1.1|304|0|-|curl/8.5.0
// stdout:
// stdout: - 0.25 10.0.0.1:80
// stdout: example.com:443
// stdout:
// stdout: request 2024 Mar  2 10:00:00 9 x
// stdout:
// stderr: <command line>:1:18: error: this clause's probes have no `args->agent`
// stderr:     1 | event::: { trace(args->agent); }
// stderr:       |                  ^~~~~~~~~~~
// stderr:       = there are: args->time, args->client, args->user, args->method, args->path, args->protocol, args->status, args->bytes
// status: 1
