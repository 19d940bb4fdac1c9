// One request's spans, each under its parent, for the traces whose spans name their parents.

import {byId, caveatText, element, menu} from 'dom.js';
import {labelOf} from 'fields.js';
import {counted, formatCount, formatDuration, shorten} from 'format.js';
import {onKeys} from 'keys.js';
import {nameCell} from 'slowest_list.js';
import {endOf, greatest} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */

const MOST_REQUESTS = 200;
const MOST_ROWS = 3000;
const DEEPEST_INDENT = 16;

export class Waterfall {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {(span: Slice) => void} chosen
   */
  constructor(trace, chosen) {
    this.trace = trace;
    this.chosen = chosen;
    const kinds = trace.kinds.filter(({hasParents}) => hasParents);
    this.isThinned = kinds.some(({leftOut}) => leftOut > 0);
    /** The slowest first. */
    this.requests = kinds.flatMap(({slices}) => slices).filter((span) => !trace.parentOf(span))
      .sort((a, b) => b.duration - a.duration);
    /** @type {Slice | undefined} */
    this.request = undefined;
    /** @type {Map<Slice, HTMLElement>} */
    this.rows = new Map();
    const title = (/** @type {Slice} */ span) =>
      `${formatDuration(span.duration)} · ${shorten(labelOf(span), 60)} · ${span.kind.category}`;
    this.menu = menu('Request', this.requests.slice(0, MOST_REQUESTS).map(title),
      (index) => chosen(this.requests[index]));
    byId('waterfall-summary').before(this.menu);
    const step = (/** @type {'previous' | 'next'} */ way) => (/** @type {Event} */ {target}) => {
      const row = /** @type {HTMLElement} */ (target)[`${way}ElementSibling`];
      if (row instanceof HTMLElement) {
        row.focus();
      }
    };
    onKeys(byId('waterfall'), {ArrowUp: step('previous'), ArrowDown: step('next')});
  }

  /**
   * Shows the request of the selection. Without one, that stays which was shown, or the slowest.
   * @param {Slice | undefined} selection
   */
  show(selection) {
    const request = selection && selection.kind.hasParents ? this.requestOf(selection) :
      this.request || this.requests[0];
    if (request !== this.request) {
      this.request = request;
      this.draw(request);
    }
    this.rows.forEach((row, span) => row.setAttribute('aria-current', String(span === selection)));
  }

  /**
   * Ids can be made to form a loop.
   * @param {Slice} span
   */
  requestOf(span) {
    const line = new Set([span]);
    line.forEach((each) => line.add(this.trace.parentOf(each) || each));
    return [...line][line.size - 1];
  }

  /** @param {Slice} request */
  draw(request) {
    /** @type {Map<Slice, number>} */
    const depths = new Map();
    const pending = [{span: request, depth: 0}];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const {span, depth} = next;
      depths.set(span, depth);
      (this.trace.children.get(span) || []).filter((child) => !depths.has(child)).reverse()
        .forEach((child) => pending.push({span: child, depth: depth + 1}));
    }
    const spans = [...depths.keys()];
    const from = -greatest(spans, ({start}) => -start);
    const length = greatest(spans, endOf) - from;
    this.rows = new Map([...depths].slice(0, MOST_ROWS)
      .map(([span, depth]) => [span, this.row(span, depth, from, length || 1)]));
    const marks = [0, 0.5, 1].map((part) => element('span', {}, formatDuration(part * length)));
    const head = element('tr', {}, element('th', {}, 'Span'),
      element('th', {class: 'number'}, 'Duration'),
      element('th', {}, element('div', {}, ...marks)));
    byId('waterfall').replaceChildren(element('table', {},
      element('thead', {}, head), element('tbody', {}, ...this.rows.values())));
    this.menu.selectedIndex = this.requests.indexOf(request);
    const services = new Set(spans.map(({kind}) => kind.category)).size;
    byId('waterfall-summary').textContent =
      `${counted(spans.length, 'span')} in ${counted(services, 'service')}`;
    byId('waterfall-caveats').textContent = caveatText(
      this.isThinned && 'Thinned: this request may lack spans, and what lies under them.',
      spans.length > MOST_ROWS && `Only the first ${formatCount(MOST_ROWS)} are listed.`);
  }

  /**
   * @param {Slice} span
   * @param {number} depth
   * @param {number} from
   * @param {number} length of the request
   */
  row(span, depth, from, length) {
    const percent = (/** @type {number} */ time) => `${100 * time / length}%`;
    const bar = element('div', {
      class: 'span',
      style: `margin-left: ${percent(span.start - from)}; width: ${percent(span.duration)}; ` +
        `background: ${span.kind.colour}`,
      title: `from ${formatDuration(span.start - from)}, with ${formatDuration(span.self)} its own`,
    });
    const hasFailed = span.fields.includes('args[0]->failed\t1\n');
    const [swatch, name] = nameCell(span);
    const row = element('tr', {class: 'choice', tabindex: '0'},
      element('td', {style: `--depth: ${Math.min(depth, DEEPEST_INDENT)}`}, swatch,
        hasFailed ? element('span', {class: 'failed'}, 'failed ') : '',
        element('span', {class: 'quiet'}, `${span.kind.category} `), name),
      element('td', {class: 'number'}, formatDuration(span.duration)), element('td', {}, bar));
    row.addEventListener('click', () => this.chosen(span));
    onKeys(row, {'Enter': () => this.chosen(span), ' ': () => this.chosen(span)});
    return row;
  }
}
