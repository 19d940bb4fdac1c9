/*
 * A script's parameters for flame graphs and for dtq diff apply unless the user gives them.
 *
 * For flame graphs: label=flame
 * For dtq diff: label=diff
 */
#pragma D option quiet
#pragma D parameter label "plain" "The key"
profile-* { @[$label] = count(); }
// run: for more in '' '--format folded' '--format folded label=mine' '--format folded unnamed'; do dtq -s presets.d -r old.perf_script $more; done
// run: dtq diff -s presets.d old.perf_script new.perf_script
// stdout:
// stdout:   plain                                                            10
// stdout: flame 10
// stdout: mine 10
// stdout: unnamed 10
// stdout: @: count
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:           10           20          +10    +100.0%  "diff"
