// Inputs with different columns give one CSV table. JSON describes a table again only if it changes.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/headings.d .
// run: printf '%s\n' '{"event":"r","v":"a,\"b\"\nc"}' >v.jsonl; echo '{"event":"r","v":"d","z":5}' >z.jsonl
// run: dtq -qs headings.d --each v.jsonl z.jsonl --format csv
// run: dtq -qs headings.d --each z.jsonl v.jsonl --format csv --partial part
// run: dtq -qs headings.d --each v.jsonl ./v.jsonl z.jsonl --format json 2>/dev/null | cut -c1-72
event::: { row("t", recorded("args->z") ? "Z" : NULL, args->z, "V", args->v); }
// stdout: Z,V
// stdout: ,"a,""b""
// stdout: c"
// stdout: 5,d
// stdout: Z,V
// stdout: 5,d
// stdout: ,"a,""b""
// stdout: c"
// stdout: {"type":"header","version":1}
// stdout: {"type":"table","table":"t","columns":[{"name":"V","key":true}]}
// stdout: {"type":"row","table":"t","values":{"V":"a,\"b\"\nc"},"timestamp":0,"pro
// stdout: {"type":"row","table":"t","values":{"V":"a,\"b\"\nc"},"timestamp":0,"pro
// stdout: {"type":"table","table":"t","columns":[{"name":"Z"},{"name":"V","key":tr
// stdout: {"type":"row","table":"t","values":{"Z":5,"V":"d"},"timestamp":0,"probe"
// stdout: {"type":"end"}
