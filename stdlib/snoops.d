/*
 * Cells for a table that has a row for each event.
 *
 * Provides: trace_time seconds_since result_name
 */

inline uint64_t trace_time = recorded("timestamp") ? timestamp : 0;

function int64_t seconds_since(uint64_t start)
{
	return recorded("timestamp") ? as_seconds(timestamp - start) : NULL;
}

function string result_name(int error)
{
	return error != 0 ? errno_name(error) : "ok";
}
