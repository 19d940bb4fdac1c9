// Ties together the timeline, the list of kinds, the plots and the selection.

import {GroupPlots} from 'group_plots.js';
import {showKindList} from 'kind_list.js';
import {showSelection} from 'selection.js';
import {Timeline} from 'timeline.js';

/** @param {import('trace.js').Trace} trace */
export function showTimelineTab(trace) {
  /** @param {import('trace.js').Slice} [slice] */
  function select(slice) {
    timeline.select(slice);
    plots.scatter.select(slice);
    showSelection(trace, slice);
  }

  /** @type {Timeline} */
  const timeline = new Timeline(trace, {selected: select, moved: () => plots.scatter.chart.draw()});
  const plots = new GroupPlots(trace, timeline.zoom, (slice) => {
    select(slice);
    timeline.revealSelection();
  });
  showKindList(trace, (group) => {
    plots.show(group);
    timeline.emphasise(trace.families.includes(group) ? undefined : group.kinds[0]);
  });
  select();
}
