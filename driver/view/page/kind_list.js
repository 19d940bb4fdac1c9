// The table from which a kind, or a whole family, is chosen. Its figures are those of the whole
// trace, or of a range.

import {byId, element, onSearch} from 'dom.js';
import {formatCount, formatDuration} from 'format.js';
import {wholeFigures} from 'range.js';
import {SortableTable} from 'sortable_table.js';
import {greatest, sum} from 'trace.js';

/** @typedef {import('trace.js').Group} Group */
/** @typedef {import('trace.js').Kind} Kind */
/** @typedef {import('sortable_table.js').Column<Group>} Column */

export class KindList {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {(group: Group) => void} chosen
   */
  constructor(trace, chosen) {
    this.trace = trace;
    /** @type {import('range.js').TimeRange | undefined} */
    this.range = undefined;
    this.filter = '';
    this.sections = trace.families.map((heading) => ({
      heading,
      rows: heading.kinds.map((kind) => ({title: kind.name, kinds: [kind]})),
    }));
    /** Every row, in an order that never changes. */
    this.groups = this.sections.flatMap(({heading, rows}) => [heading, ...rows]);
    const columns = this.makeColumns();
    this.table = new SortableTable(byId('kinds'), columns, columns.length > 2 ? 3 : 1, chosen);
    onSearch(byId('kind-filter'), (text) => {
      this.filter = text;
      this.render();
    });
  }

  /** @param {Kind} kind */
  figuresOf(kind) {
    return this.range ? this.range.figuresOf(kind) : wholeFigures(kind);
  }

  /** @param {Group} group */
  nameCell(group) {
    if (this.trace.families.includes(group)) {
      return [group.title];
    }
    const [{colour, category, family, name}] = group.kinds;
    const isTelling = !['syscall', 'running', 'io'].includes(family) && category !== name;
    return [
      element('span', {class: 'swatch', style: `background: ${colour}`}),
      element('span', {title: `${category} ${name}`}, name),
      element('span', {class: 'quiet'}, isTelling ? ` ${category}` : ''),
    ];
  }

  /**
   * @param {string} title
   * @param {(group: Group) => number} order
   * @param {boolean} isDuration
   * @returns {Column}
   */
  figureColumn(title, order, isDuration) {
    const cell = (/** @type {Group} */ group) => {
      const {range} = this;
      const hasIntervals = group.kinds.some(({durations, unfinished}) =>
        durations.count > 0 || (range && unfinished > 0));
      if (isDuration && !hasIntervals) {
        return [];
      }
      const mark = range && !range.isExact && range.thinned.size > 0 ? '≈' : '';
      const figure = Math.max(0, Math.round(order(group)));
      return [`${mark}${isDuration ? formatDuration(figure) : formatCount(figure)}`];
    };
    return {title, isNumber: true, order, cell};
  }

  /** @returns {Column[]} */
  makeColumns() {
    const {data, kinds, families} = this.trace;
    const added = (/** @type {'count' | 'total' | 'self'} */ name) =>
      (/** @type {Group} */ group) => sum(group.kinds, (kind) => this.figuresOf(kind)[name]);
    // The kinds of a family lie within one another, so only their self times add up.
    const total = (/** @type {Group} */ group) =>
      added(families.includes(group) ? 'self' : 'total')(group);
    const longest = (/** @type {Group} */ group) =>
      greatest(group.kinds, (kind) => this.figuresOf(kind).longest);
    /** @type {Column[]} */
    const columns = [
      {title: 'Name', isNumber: false, order: ({title}) => title, cell: this.nameCell.bind(this)},
      this.figureColumn('Count', added('count'), false),
      this.figureColumn('Total', total, true),
      this.figureColumn('Self', added('self'), true),
      this.figureColumn('Longest', longest, true),
    ];
    const hasDurations = data.timed && kinds.some((kind) => kind.durations.count > 0);
    return hasDurations ? columns : columns.slice(0, 2);
  }

  /**
   * @param {Group} group the current one
   * @param {import('range.js').TimeRange | undefined} range
   */
  show(group, range) {
    this.table.current = group;
    this.range = range;
    this.render();
    byId('kinds-scope').textContent = range ? 'in the range' : '';
    byId('kinds-caveats').textContent = !range || range.isExact ? '' :
      'Not exact: some of what is here is not on the page. ' +
      `For exact figures, run dtq view with ${this.trace.flagsFor(range)}`;
  }

  render() {
    const isShown = (/** @type {Group} */ {kinds: [kind]}) =>
      `${kind.name} ${kind.category}`.toLowerCase().includes(this.filter) &&
      (!this.range || this.figuresOf(kind).count > 0);
    this.table.show(this.sections.map(({heading, rows}) => ({heading, rows: rows.filter(isShown)}))
      .filter(({rows}) => rows.length > 0));
  }
}
