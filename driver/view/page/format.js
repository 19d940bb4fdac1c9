/** @type {[size: number, name: string][]} */
const UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];

/** @param {number} nanoseconds */
function unitFor(nanoseconds) {
  return UNITS.find(([size]) => nanoseconds >= size) || UNITS[UNITS.length - 1];
}

/** @param {number | bigint} count */
export function formatCount(count) {
  const hasFraction = typeof count === 'number' && !Number.isInteger(count);
  const isSmall = hasFraction && Math.abs(count) < 1000;
  return count.toLocaleString('en-US', isSmall ? {maximumSignificantDigits: 6} : {});
}

/**
 * Of a number as dtq writes it. An integer keeps all its digits.
 * @param {string} digits
 */
export function parseNumber(digits) {
  return /^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits.replace('inf', 'Infinity'));
}

/**
 * What a table sorts a number by. NaN, which compares with nothing, counts as the least.
 * @param {number | bigint | undefined} number
 */
export function rankOf(number) {
  return number === undefined || Number.isNaN(number) ? -Infinity : number;
}

/**
 * For the length of a bar.
 * @param {number | bigint | undefined} number
 */
export function sizeOf(number) {
  return Number.isFinite(Number(number)) ? Math.abs(Number(number)) : 0;
}

/**
 * "1 thread", "2,000 threads".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * For an axis: "1.5k", "20M".
 * @param {number} count
 */
export function formatCompact(count) {
  const options = {notation: 'compact', maximumSignificantDigits: 4};
  return count.toLocaleString('en-US', /** @type {object} */ (options)).replace('K', 'k');
}

/**
 * To three digits.
 * @param {number} nanoseconds
 */
export function formatDuration(nanoseconds) {
  const rounded = Number(nanoseconds.toPrecision(3));
  const [size, name] = unitFor(rounded);
  return `${formatCount(rounded / size)} ${name}`;
}

/** @param {number} nanoseconds */
export function formatExactly(nanoseconds) {
  const [size, name] = unitFor(nanoseconds);
  return `${nanoseconds / size} ${name}`;
}

/**
 * With as many digits as tell apart times that differ by `step`.
 * @param {number} nanoseconds
 * @param {number} step
 * @param {number} scale the time that chooses the unit
 */
export function formatTime(nanoseconds, step, scale) {
  const [size, name] = unitFor(scale);
  const decimals = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-6);
  return `${(nanoseconds / size).toFixed(Math.max(0, decimals))} ${name}`;
}

/**
 * A place in a trace without timestamps.
 * @param {number} firings
 */
export function formatOrdinal(firings) {
  return `#${formatCount(Math.round(firings) + 1)}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatPercent(part, whole) {
  return `${(100 * part / (whole || 1)).toFixed(1)}%`;
}

/**
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
