/** @type {[size: number, name: string][]} */
const UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];
const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** @param {number} nanoseconds */
function unitFor(nanoseconds) {
  return UNITS.find(([size]) => Math.abs(nanoseconds) >= size) || UNITS[UNITS.length - 1];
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

/** @param {number} bytes */
function formatSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.abs(bytes) || 1) / 10), SIZE_UNITS.length - 1);
  const scaled = bytes / 1024 ** Math.max(power, 0);
  const rounded = Math.abs(scaled) < 100 ? Number(scaled.toPrecision(3)) : Math.round(scaled);
  return `${formatCount(rounded)} ${SIZE_UNITS[Math.max(power, 0)]}`;
}

/**
 * With a unit, it is rounded to three digits.
 * @param {number | bigint} amount
 * @param {Unit} [unit]
 */
export function formatAmount(amount, unit) {
  const number = Number(amount);
  if (!unit || !Number.isFinite(number)) {
    return formatCount(amount);
  }
  if (unit === 'percent') {
    return `${formatCount(Number(number.toPrecision(3)))}%`;
  }
  return unit === 'ns' ? formatDuration(number) : formatSize(number);
}

/**
 * With all its digits: "0.000125", or "1.23 ms (1,234,567 ns)".
 * @param {number | bigint} amount
 * @param {Unit} [unit]
 */
export function formatInFull(amount, unit) {
  const isWhole = typeof amount === 'bigint' || Number.isInteger(amount);
  const digits = amount.toLocaleString('en-US', isWhole ? {} : {maximumSignificantDigits: 15});
  if (!unit || unit === 'percent') {
    return unit ? `${digits}%` : digits;
  }
  return Math.abs(Number(amount)) < 1000 ? `${digits} ${unit}` :
    `${formatAmount(amount, unit)} (${digits} ${unit})`;
}

/**
 * "+1.2 ms", or for a difference of percentages "-3.5 points".
 * @param {number} change
 * @param {Unit} [unit]
 * @param {string} points what follows such a difference
 */
export function formatChange(change, unit, points = ' points') {
  const text = unit === 'percent' ? `${change.toFixed(1)}${points}` : formatAmount(change, unit);
  return change > 0 ? `+${text}` : text;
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
