// The table from which a kind, or a whole family, is chosen.

import {byId, element, onSearch} from 'dom.js';
import {formatCount, formatDuration} from 'format.js';
import {SortableTable} from 'sortable_table.js';
import {greatest, sum} from 'trace.js';

/** @typedef {import('trace.js').Group} Group */
/** @typedef {import('trace.js').Kind} Kind */

/**
 * @param {string} title
 * @param {(group: Group) => number} order
 * @returns {import('sortable_table.js').Column<Group>}
 */
function durationColumn(title, order) {
  const hasIntervals = (/** @type {Group} */ {kinds}) =>
    kinds.some((kind) => kind.durations.count > 0);
  const cell = (/** @type {Group} */ group) =>
    hasIntervals(group) ? [formatDuration(order(group))] : [];
  return {title, isNumber: true, order, cell};
}

/**
 * @param {import('trace.js').Trace} trace
 * @returns {import('sortable_table.js').Column<Group>[]}
 */
function makeColumns(trace) {
  const count = (/** @type {Group} */ {kinds}) => sum(kinds, (kind) => kind.count);
  const name = (/** @type {Group} */ group) => {
    if (trace.families.includes(group)) {
      return [group.title];
    }
    const [{colour, category, family}] = group.kinds;
    const isTelling = !['syscall', 'running', 'io'].includes(family);
    return [
      element('span', {class: 'swatch', style: `background: ${colour}`}),
      element('span', {title: `${category} ${group.title}`}, group.title),
      element('span', {class: 'quiet'}, isTelling ? ` ${category}` : ''),
    ];
  };
  const columns = [
    {title: 'Name', isNumber: false, order: (/** @type {Group} */ {title}) => title, cell: name},
    {
      title: 'Count',
      isNumber: true,
      order: count,
      cell: (/** @type {Group} */ group) => [formatCount(count(group))],
    },
    durationColumn('Total', ({kinds}) => sum(kinds, (kind) => kind.durations.total)),
    durationColumn('Longest', ({kinds}) => greatest(kinds, (kind) => kind.durations.max)),
  ];
  const hasDurations = trace.data.timed && trace.kinds.some((kind) => kind.durations.count > 0);
  return hasDurations ? columns : columns.slice(0, 2);
}

/**
 * @param {import('trace.js').Trace} trace
 * @param {(group: Group) => void} chosen hears the first family at once
 */
export function showKindList(trace, chosen) {
  const columns = makeColumns(trace);
  const table = new SortableTable(byId('kinds'), columns, Math.min(2, columns.length - 1), chosen);
  const sections = trace.families.map((heading) => ({
    heading,
    rows: heading.kinds.map((kind) => ({title: kind.name, kinds: [kind]})),
  }));
  onSearch(byId('kind-filter'), (text) => {
    const matches = (/** @type {Group} */ {kinds: [kind]}) =>
      `${kind.name} ${kind.category}`.toLowerCase().includes(text);
    table.show(sections.map(({heading, rows}) => ({heading, rows: rows.filter(matches)}))
      .filter(({rows}) => rows.length > 0));
  });
  table.show(sections);
  table.choose(trace.families[0]);
}
