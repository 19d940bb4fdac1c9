// Ties the tab's parts together. All that the user chooses is written to the fragment, and the
// parts show what they read there, so a click and a link take the same way.

import {byId} from 'dom.js';
import {followFragment, recalled, recalledNumbers, remember} from 'fragment.js';
import {GroupPlots} from 'group_plots.js';
import {onKeys} from 'keys.js';
import {KindList} from 'kind_list.js';
import {TimeRange} from 'range.js';
import {showRangeFlames} from 'range_flames.js';
import {Search} from 'search.js';
import {showSelection} from 'selection.js';
import {SlowestList} from 'slowest_list.js';
import {showTabs} from 'tabs.js';
import {Timeline} from 'timeline.js';
import {bindTimelineKeys} from 'timeline_keys.js';
import {Waterfall} from 'waterfall.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('range.js').Bounds} Bounds */

const RANGE_NAMES = ['range', 'lanes', 'lane'];

/**
 * @param {string[]} names in the fragment
 * @param {() => void} show
 * @param {string} [id] of an element in which it must be visible
 * @returns {() => void} calls `show` if those have changed since it last did
 */
function watch(names, show, id) {
  /** @type {string | undefined} */
  let last;
  return () => {
    const now = JSON.stringify(names.map(recalled));
    if (now !== last && !(id && byId(id).hidden)) {
      last = now;
      show();
    }
  };
}

/** @param {string} id */
function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

class TimelineTab {
  /** @param {import('trace.js').Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.reveal = this.reveal.bind(this);
    /** @type {Timeline} */
    this.timeline = new Timeline(trace, {
      selected: (slice) => this.select(slice),
      rangeSelected: (bounds) => this.selectRange(bounds),
      zoomed: () => remember(this.view, true),
      drawn: () => this.plots.scatter.shadeWindow(this.plots.scatter.chart),
    });
    /** @type {GroupPlots} */
    this.plots = new GroupPlots(trace, this.timeline.zoom, this.reveal);
    /** @type {KindList} */
    this.kinds = new KindList(trace, (group) =>
      this.go({kind: String(this.kinds.groups.indexOf(group) || '')}));
    this.slowest = new SlowestList(trace, this.reveal);
    this.search = new Search(trace);
    const waterfall = new Waterfall(trace, this.reveal);
    /** @type {TimeRange | undefined} */
    this.range = undefined;
    // Each may use what those before it have set.
    this.watchers = [
      watch(['lane'], () => this.showFilter()),
      watch(RANGE_NAMES, () => this.showRange()),
      watch(['find'], () => this.showSearch()),
      watch(['kind', 'find'], () => this.showEmphasis()),
      watch(['kind'], () => this.plots.show(this.group)),
      watch(['kind', ...RANGE_NAMES], () => this.kinds.show(this.group, this.range)),
      watch(['select'], () => this.showSelection()),
      watch(['select', 'find'], () => this.search.showCount(this.selection)),
      watch(['kind', ...RANGE_NAMES], () => this.slowest.show(this.group, this.range),
        'slowest-panel'),
      watch(['select'], () => this.slowest.select(this.selection), 'slowest-panel'),
      watch(['select'], () => waterfall.show(this.selection), 'waterfall-panel'),
      watch(RANGE_NAMES, () => this.showFlames(), 'flame-panel'),
    ];
    showTabs(byId('panels'), 'panel', [
      ...(waterfall.requests.length > 0 ? [{title: 'Waterfall', id: 'waterfall-panel'}] : []),
      {title: 'Durations', id: 'durations-panel'},
      {title: 'Slowest', id: 'slowest-panel'},
      {title: 'Flame graph', id: 'flame-panel'},
    ], () => this.go({}));
    followFragment(() => this.restore());
    this.listen();
  }

  /** @returns {Slice | undefined} */
  get selection() {
    return this.trace.slices[recalledNumbers('select', 1)[0]];
  }

  get group() {
    const {groups} = this.kinds;
    return groups[recalledNumbers('kind', 1)[0]] || groups[0];
  }

  /** Where the timeline is zoomed and scrolled to. */
  get view() {
    const {zoom: {from, to, isZoomed}, scroller} = this.timeline;
    return {
      zoom: isZoomed ? `${Math.round(from)},${Math.round(to)}` : '',
      top: String(Math.round(scroller.scrollTop) || ''),
    };
  }

  /**
   * @param {Record<string, string>} changes
   * @param {boolean} [isGesture]
   */
  go(changes, isGesture) {
    remember({...this.view, ...changes}, isGesture);
    this.watchers.forEach((watcher) => watcher());
  }

  restore() {
    this.watchers.forEach((watcher) => watcher());
    const {zoom, scroller} = this.timeline;
    const [from = 0, to = Infinity] = recalledNumbers('zoom', 2);
    zoom.show(from, to - from);
    scroller.scrollTop = recalledNumbers('top', 1)[0] || 0;
  }

  /** @param {Slice | undefined} slice */
  select(slice) {
    this.go({select: slice ? String(slice.index) : ''});
  }

  /**
   * Selects it, and brings it up on the timeline.
   * @param {Slice | undefined} slice
   */
  reveal(slice) {
    const {timeline} = this;
    if (!slice) {
      return;
    }
    if (!(timeline.layout.laneOf(slice.track).top >= 0)) {
      this.go({lane: ''});
    }
    timeline.scrollTo(timeline.layout.heightOf(slice.track, slice));
    if (slice.duration > 0) {
      timeline.zoomTo(slice);
    }
    timeline.panTo(slice);
    this.select(slice);
  }

  /** @param {Bounds | undefined} bounds */
  selectRange(bounds) {
    const lanes = (bounds && bounds.lanes) || [];
    this.go({
      range: bounds ? `${bounds.from},${bounds.to}` : '',
      lanes: lanes.map((lane) => this.timeline.layout.all.indexOf(lane)).join(),
    });
  }

  showFilter() {
    inputById('lane-filter').value = recalled('lane');
    this.timeline.filterLanes(recalled('lane'));
  }

  showRange() {
    const {layout} = this.timeline;
    const [from, to] = recalledNumbers('range', 2)
      .map((time) => Math.min(Math.max(time, 0), this.trace.data.length + 1));
    const [first, last] = recalledNumbers('lanes', 2).map((index) => layout.all[index]);
    /** @type {Bounds | undefined} */
    const bounds = from < to ? {from, to, lanes: first && last && [first, last]} : undefined;
    this.range = bounds && new TimeRange(this.trace, layout, bounds);
    this.timeline.markRange(bounds);
  }

  showSearch() {
    inputById('find').value = recalled('find');
    this.search.find(recalled('find'));
  }

  /** What the search finds stands out, or else the chosen kind. */
  showEmphasis() {
    const {group, search} = this;
    const matches = new Set(search.matches);
    const [kind] = group.kinds;
    /** @type {((slice: Slice) => boolean) | undefined} */
    let isWanted;
    if (search.text) {
      isWanted = (slice) => matches.has(slice);
    } else if (!this.trace.families.includes(group) && kind.family !== 'flow') {
      isWanted = (slice) => slice.kind === kind;
    }
    this.timeline.emphasise({isWanted});
  }

  showSelection() {
    const {selection} = this;
    this.timeline.emphasise({selection});
    this.plots.scatter.select(selection);
    showSelection(this.trace, selection, this.reveal);
    byId('spoken').textContent = selection ? this.trace.describe(selection) : '';
  }

  showFlames() {
    const {trace, range, timeline: {layout}} = this;
    const whole = {from: trace.data.firstEvent, to: trace.data.length};
    showRangeFlames(range || new TimeRange(trace, layout, whole), range ? 'Range' : 'All');
  }

  listen() {
    const {timeline, timeline: {zoom}} = this;
    const find = (/** @type {1 | -1} */ way) =>
      this.reveal(this.search.neighbour(this.selection, way));
    const zoomToRange = () => this.range && zoom.show(this.range.from,
      this.range.to - this.range.from);
    const zoomToSelection = () => this.selection && timeline.zoomTo(this.selection);
    const clicks = {
      'zoom-in': () => zoom.scale(1 / 2),
      'zoom-out': () => zoom.scale(2),
      'zoom-all': () => zoom.showAll(),
      'find-next': () => find(1),
      'find-previous': () => find(-1),
      'range-zoom': zoomToRange,
      'range-clear': () => {
        this.selectRange(undefined);
        byId('timeline').focus();
      },
    };
    Object.entries(clicks).forEach(([id, action]) => byId(id).addEventListener('click', action));
    byId('timeline').addEventListener('dblclick', zoomToSelection);
    for (const [name, input] of [['find', 'find'], ['lane', 'lane-filter']]) {
      byId(input).addEventListener('input', () => this.go({[name]: inputById(input).value}, true));
    }
    onKeys(byId('find'), {Enter: ({shiftKey}) => find(shiftKey ? -1 : 1)});
    bindTimelineKeys(timeline, {
      'f': zoomToSelection,
      'z': zoomToRange,
      '/': () => {
        byId('find').focus();
        inputById('find').select();
      },
      'n': () => find(1),
      'N': () => find(-1),
      'Escape': () => this.range ? this.selectRange(undefined) : this.select(undefined),
    });
  }
}

/** @param {import('trace.js').Trace} trace */
export function showTimelineTab(trace) {
  return new TimelineTab(trace);
}
