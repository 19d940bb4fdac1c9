// The buckets of quantize() and its kin, of which the data has only those that are not empty.

import {formatAmount} from 'format.js';

// The outer buckets reach to the limits of 64 bits.
const ENDLESS = 9e18;
const MOST_FILLERS = 64;

/**
 * A bucket of doubles ends where the next begins.
 * @typedef {{low: number, high: number, isReal?: boolean}} Bucket
 */

/**
 * @param {Bound} low
 * @param {Bound} high
 * @param {boolean} [isReal]
 * @returns {Bucket}
 */
export function bucketOf(low, high, isReal) {
  return {low: Number(low), high: Number(high), isReal};
}

/** @param {{low: Bound, high: Bound}} bucket */
export function bucketId({low, high}) {
  return `${low} ${high}`;
}

/** @param {Bucket} bucket */
function openEnds({low, high, isReal}) {
  const limit = isReal ? Number.MAX_VALUE : ENDLESS;
  return {below: low < -limit, above: high > limit};
}

/**
 * @param {Bucket} bucket
 * @param {Unit} unit
 */
export function bucketLabel(bucket, unit) {
  const {low, high, isReal} = bucket;
  const {below, above} = openEnds(bucket);
  if (below) {
    return `${isReal ? '<' : '≤'} ${formatAmount(high, unit)}`;
  }
  return above ? `≥ ${formatAmount(low, unit)}` : formatAmount(low, unit);
}

/**
 * @param {Bucket} bucket
 * @param {Unit} unit
 */
export function bucketRange(bucket, unit) {
  const {low, high} = bucket;
  const {below, above} = openEnds(bucket);
  const isRange = low < high && !below && !above;
  return isRange ? `${formatAmount(low, unit)} to ${formatAmount(high, unit)}` :
    bucketLabel(bucket, unit);
}

/**
 * Empty buckets like their neighbours, or where those follow no plain rule, one for the whole gap.
 * @param {Bucket} before
 * @param {Bucket} after
 */
function fillers(before, after) {
  if (before.isReal) {
    return before.high < after.low ? [bucketOf(before.high, after.low, true)] : [];
  }
  const width = before.high - before.low + 1;
  const doubles = [before, after].every(({low, high}) => high === Math.max(0, 2 * low - 1));
  const isEven = after.high - after.low + 1 === width &&
    after.low - before.low <= MOST_FILLERS * width;
  const buckets = [];
  for (let low = before.high + 1; low < after.low && buckets.length < MOST_FILLERS;) {
    const next = doubles ? 2 * low : isEven ? low + width : after.low;
    buckets.push({low, high: next - 1});
    low = next;
  }
  return buckets;
}

/**
 * Each bucket once, from the lowest, and with no gaps. That of NaN is last.
 * @param {Bucket[]} buckets
 */
export function bucketScale(buckets) {
  return [...new Map(buckets.map((bucket) => [bucketId(bucket), bucket])).values()]
    .sort((a, b) => Number(isNaN(a.low)) - Number(isNaN(b.low)) || a.low - b.low || a.high - b.high)
    .flatMap((bucket, index, all) => [...(index ? fillers(all[index - 1], bucket) : []), bucket]);
}
