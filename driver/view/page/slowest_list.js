// The longest intervals of the chosen kind or family, each a click from its place.

import {byId, element} from 'dom.js';
import {detailOf} from 'fields.js';
import {formatDuration} from 'format.js';
import {wholeAbove} from 'group_plots.js';
import {SortableTable} from 'sortable_table.js';
import {isPoint, Shape} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */

/**
 * @param {Slice} slice
 * @returns {(Node | string)[]} its colour, its name and its detail
 */
export function nameCell(slice) {
  const {kind: {colour, name}, shape} = slice;
  const detail = [detailOf(slice), shape === Shape.UNFINISHED && '(unfinished)'].filter(Boolean);
  return [
    element('span', {class: 'swatch', style: `background: ${colour}`}),
    element('span', {title: [name, ...detail].join(' ')}, name,
      element('span', {class: 'quiet'}, ['', ...detail].join(' '))),
  ];
}

export class SlowestList {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {(slice: Slice) => void} chosen
   */
  constructor(trace, chosen) {
    this.trace = trace;
    const duration = (/** @type {string} */ title, /** @type {'duration' | 'self'} */ name) => ({
      title,
      isNumber: true,
      order: (/** @type {Slice} */ slice) => slice[name],
      cell: (/** @type {Slice} */ slice) => isPoint(slice) ? [] : [trace.lengthText(slice[name])],
    });
    /** @type {SortableTable<Slice>} */
    this.table = new SortableTable(byId('slowest'), [
      {title: 'Name', isNumber: false, order: ({kind}) => kind.name, cell: nameCell},
      duration('Duration', 'duration'),
      duration('Self', 'self'),
      {
        title: 'Start',
        isNumber: true,
        order: ({start}) => start,
        cell: ({start}) => [trace.data.timed ? formatDuration(start) : trace.timeText(start)],
      },
      {
        title: 'Thread',
        isNumber: false,
        order: ({track}) => track.label,
        cell: ({track}) => [track.label],
      },
    ], 1, chosen);
  }

  /**
   * @param {import('trace.js').Group} group
   * @param {import('range.js').TimeRange | undefined} range
   */
  show({title, kinds}, range) {
    const wanted = new Set(kinds);
    const rows = (range || this.trace).slices.filter(({kind}) => wanted.has(kind));
    this.table.show([{rows}]);
    byId('slowest-title').textContent = `${title}${range ? ' in the range' : ''}`;
    const isThinned = kinds.some((kind) => range ? range.thinned.has(kind) : kind.leftOut > 0);
    byId('slowest-caveats').textContent = !isThinned ? '' :
      `Thinned: the list has every one over ${wholeAbove(kinds)}, and some others.`;
  }

  /** @param {Slice | undefined} slice */
  select(slice) {
    if (this.table.current !== slice) {
      this.table.current = slice;
      this.table.render();
    }
  }
}
