// field_text() reads a field that is a number in one event, a string in another, and absent from a
// third.
// run: printf '%s\n' '{"event":"a","id":-5}' '{"event":"b","id":"x"}' '{"event":"c"}' |
// run:   dtq -qs field_text.d -r -
#pragma D parameter key "id" "The field"
event::: { printf("[%s] [%s]\n", field_text($key), field_text("")); }
event:::c { printf("[%s]\n", field_text("id")); }
// stdout: [-5] []
// stdout: [x] []
// stdout: [] []
// stdout: []
// stdout:
