// The selected slice's fields, and the slices that it leads to.

import {byId, element} from 'dom.js';
import {labelOf, parseFields} from 'fields.js';
import {formatCount, formatExactly} from 'format.js';
import {Shape} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {[name: string, value: string | Node]} Field */

const MOST_LINKS = 20;

/**
 * @param {import('trace.js').Trace} trace
 * @param {Slice} slice
 */
function factsOf(trace, {start, duration, self, shape, track, kind, cpu}) {
  const length = trace.data.timed ? formatExactly(duration) : '';
  const lengths = new Map([
    [Shape.INTERVAL, length],
    [Shape.UNFINISHED, `no end in the trace${length && `; drawn for ${length}`}`],
    [Shape.UNOPENED, 'no start in the trace'],
  ]);
  /** @type {Field[]} */
  const facts = [
    ['duration', lengths.get(shape) || ''],
    ['self', length && self !== duration ? formatExactly(self) : ''],
    [lengths.has(shape) && shape !== Shape.UNOPENED ? 'start' : 'at', trace.timeText(start)],
    ['thread', track.label],
    ['cpu', cpu < 0 ? '' : String(cpu)],
    ['category', kind.category],
  ];
  return facts.filter(([, value]) => value !== '');
}

/**
 * @param {import('trace.js').Trace} trace
 * @param {Slice} slice
 * @param {(slice: Slice) => void} chosen
 * @returns {Field[]}
 */
function linksOf(trace, slice, chosen) {
  /** @type {Map<Slice | undefined, string>} */
  const related = new Map([[trace.parentOf(slice), 'parent']]);
  for (const {from, to} of trace.arrowsOf(slice)) {
    if (to.bound === slice || trace.arrows.has(slice)) {
      related.set(from.bound, 'comes from');
    }
    related.set(to.bound, 'leads to');
  }
  /** @type {Field[]} */
  const links = [];
  related.delete(undefined);
  related.delete(slice);
  for (const [each, relation] of [...related].slice(0, MOST_LINKS)) {
    const other = /** @type {Slice} */ (each);
    const button = element('button', {class: 'link', title: labelOf(other)}, labelOf(other));
    button.addEventListener('click', () => {
      chosen(other);
      byId('selection').focus({preventScroll: true});
    });
    links.push([relation, button]);
  }
  const more = related.size - links.length;
  return more > 0 ? [...links, ['', `and ${formatCount(more)} more`]] : links;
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
 * @param {Slice | undefined} slice
 * @param {(slice: Slice) => void} chosen hears a click on a related one
 */
export function showSelection(trace, slice, chosen) {
  if (!slice) {
    byId('selection').replaceChildren(
      element('p', {class: 'quiet'}, 'Click a point, or anything on the timeline.'));
    return;
  }
  const [first, last] = parseFields(slice.fields);
  byId('selection').replaceChildren(
    fieldTable(slice.kind.name, [...factsOf(trace, slice), ...linksOf(trace, slice, chosen)]),
    fieldTable(last ? 'At the start' : 'Fields', first),
    fieldTable('At the end', last || []));
}
