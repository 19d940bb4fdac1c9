// The selected slice's fields.

import {byId, element} from 'dom.js';
import {formatExactly} from 'format.js';
import {Shape} from 'trace.js';

/** @typedef {[name: string, value: string]} Field */

/**
 * See append_field() in trace_digest.cpp.
 * @param {string} text
 * @returns {Field[][]} for each end of the slice
 */
function parseFields(text) {
  /** @type {Field[][]} */
  const ends = [[]];
  for (const line of text.split('\n').slice(0, -1)) {
    const fields = ends[ends.length - 1];
    const [name, value = ''] = line.split('\t');
    if (line === '') {
      ends.push([]);
    } else if (name === '' && fields.length > 0) {
      fields[fields.length - 1][1] += `\n${value}`;
    } else {
      fields.push([name, value]);
    }
  }
  return ends;
}

/**
 * @param {import('trace.js').Trace} trace
 * @param {import('trace.js').Slice} slice
 */
function factsOf(trace, {start, duration, shape, track, kind, cpu}) {
  const length = trace.data.timed ? formatExactly(duration) : '';
  const lengths = new Map([
    [Shape.INTERVAL, length],
    [Shape.UNFINISHED, `no end in the trace${length && `; drawn for ${length}`}`],
    [Shape.UNOPENED, 'no start in the trace'],
  ]);
  /** @type {Field[]} */
  const facts = [
    ['duration', lengths.get(shape) || ''],
    [lengths.has(shape) && shape !== Shape.UNOPENED ? 'start' : 'at', trace.timeText(start)],
    ['thread', track.label],
    ['cpu', cpu < 0 ? '' : String(cpu)],
    ['category', kind.category],
  ];
  return facts.filter(([, value]) => value !== '');
}

/**
 * @param {string} caption
 * @param {Field[]} fields
 */
function fieldTable(caption, fields) {
  const rows = fields.map(([name, value]) =>
    element('tr', {}, element('th', {scope: 'row'}, name), element('td', {}, value)));
  const table = element('table', {},
    element('caption', {}, caption), element('tbody', {}, ...rows));
  table.hidden = fields.length === 0;
  return table;
}

/**
 * @param {import('trace.js').Trace} trace
 * @param {import('trace.js').Slice | undefined} slice
 */
export function showSelection(trace, slice) {
  if (!slice) {
    byId('selection').replaceChildren(
      element('p', {class: 'quiet'}, 'Click a point, or anything on the timeline.'));
    return;
  }
  const [first, last] = parseFields(slice.fields);
  byId('selection').replaceChildren(
    fieldTable(slice.kind.name, factsOf(trace, slice)),
    fieldTable(last ? 'At the start' : 'Fields', first),
    fieldTable('At the end', last || []));
}
