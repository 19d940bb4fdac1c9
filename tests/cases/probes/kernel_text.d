// The kernel prints this inode in hex, without saying so.
// run: echo 'app-7 [000] .... 1.000001: mm_filemap_delete_from_page_cache: dev 8:1 ino 10 pfn=0x1 ofs=0' | dtq -qr - -n 'event::: { trace(args->ino); }'
// A request that is requeued is one I/O.
// run: for step in 'issue: 8,0 W 512 () 8 + 1 [app]' 'requeue: 8,0 W () 8 + 1 [0]' 'issue: 8,0 W 512 () 8 + 1 [app]' 'complete: 8,0 W () 8 + 1 [0]'; do echo "app-7 [000] .... 1.00000$((++i)): block_rq_$step"; done | dtq -qr - -n 'io:::start, io:::done { printf("%s ", probename); }'
// Android's markers on tracks.
// run: for mark in 'G|7|disk|save|1' 'N|7|disk|full' 'H|7|disk|1'; do echo "app-7 [000] .... 1.00000$((++i)): tracing_mark_write: $mark"; done | dtq -qr - -n 'span::: { printf("%s %s\n", probename, probefunc); }'
// stdout: 16
// stdout: start done $
// stdout: begin save
// stdout: instant full
// stdout: end save
// stdout:
