// A constant condition picks its branch before that is checked, so the branch may be an action.
// args: -q 0
BEGIN { $1 ? printf("yes\n") : printf("no\n"); exit(0); }
// stdout: no
// stdout:
