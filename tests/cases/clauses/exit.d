// exit() finishes its clause and skips the later ones, but END runs.
BEGIN { exit(7); printf("rest of the clause\n"); }
BEGIN { printf("next clause\n"); }
END { printf("end\n"); }
// stdout: rest of the clause
// stdout: end
// stdout:
// status: 7
