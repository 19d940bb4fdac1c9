// A file of version 1 opens in every release. It is never made again.
// run: dtq merge ../../traces/version1.part
