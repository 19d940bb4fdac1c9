// The flame graphs, charts and differences of `dtq view`.

import assert from 'node:assert/strict';
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';

import {
  browser, dtq, folder, jsonLines, MS, rangeOf, requests, rowsOf, runCases, textOf, tooltipAt, view,
} from './suite.mjs';

const GRAPH = '#flames-tab canvas';
const labelled = (label) => `canvas[aria-label="${label}"]`;

/** As `perf script` prints them. Each is a count and then frames, the innermost first. */
function samples(...stacks) {
  return stacks.flatMap(([count, ...frames]) => Array(count).fill(frames)).map((frames, index) =>
    `cook 7 [000] 1.${100000 + 1000 * index}: 1000000 cpu-clock:\n${
      frames.map((frame) => `\t    4010 ${frame}+0x${index} (/bin/cook)\n`).join('')}\n`).join('');
}

const cases = {
  async 'a flame graph zooms, resets and turns bottom-up'() {
    await view(samples([3, 'chop', 'main'], [1, 'stir', 'main']),
      '-n', 'profile-1000 { @[ustack()] = sum(10); }');
    await browser.clickOn('#tabs button', 'Flame graph');
    assert.equal(await tooltipAt(GRAPH, 0.25, 3.5), 'cook`chop\n3 (75.0%)');
    await browser.click(await browser.placeIn(GRAPH, 0.9, 3.5));
    assert.deepEqual(await rangeOf(GRAPH), [0.75, 1]);
    await browser.fragmentMatching(/flame-zoom=/);
    await browser.reload();
    assert.deepEqual(await rangeOf(GRAPH), [0.75, 1]);
    await browser.clickOn('#flames-tab button', 'Reset');
    assert.deepEqual(await rangeOf(GRAPH), [0, 1]);
    await browser.clickOn('#flames-tab button', 'Bottom-up');
    assert.equal(await tooltipAt(GRAPH, 0.9, 1.5), 'cook`stir\n1 (25.0%)');
    assert.equal(await tooltipAt(GRAPH, 0.9, 2.5), 'cook`main\n1 (25.0%)');
    await browser.clickOn('#tabs button', 'Script');
    assert.equal(await tooltipAt('#script-tab canvas', 0.9, 2.5), 'cook`stir\n10 (25.0%)');
  },

  async 'a search finds functions, and not threads or modules'() {
    await view(samples([3, 'chop', 'main'], [1, 'cook_rice', 'main']));
    await browser.clickOn('#tabs button', 'Flame graph');
    await browser.clickOn('#flames-tab input');
    await browser.type('cook');
    assert.match(await textOf('#flames-tab .bar'), /4 in all · 25.0% match/);
  },

  async 'a flame graph shows or merges lines, by keys'() {
    await view('start;app`main at /src/a.c:3 3\nstart;app`main at /src/a.c:7 1\n');
    await browser.clickOn('#tabs button', 'Flame graph');
    await browser.run((query) => document.querySelector(query).focus(), GRAPH);
    const atCursor = () => textOf('#flames-tab .cursor');
    const descend = async () => {
      for (let row = 0; row < 3; ++row) {
        await browser.press('ArrowDown');
      }
    };
    await descend();
    assert.equal(await atCursor(), 'app`main at /src/a.c:3\n3 (75.0%)');
    await browser.press('ArrowRight');
    await browser.press('Enter');
    assert.deepEqual(await rangeOf(GRAPH), [0.75, 1]);
    await browser.type('l');
    await descend();
    assert.equal(await atCursor(), 'app`main\n4 (100.0%)');
  },

  async 'durations have units, and a chart zooms and gives its values in full'() {
    await view(requests(), '-qn', `
      event:::request_start { self->began = timestamp; }
      event:::request_end { @took[tid] = max(timestamp - self->began); n++; }
      tick-200ms { printf("rate: %.7f\\n", n / 32e4); }`);
    await browser.clickOn('#tabs button', 'Script');
    assert.deepEqual(await rowsOf('#script-tab'), ['11|8 ms', '12|1 ms']);
    const chart = labelled('rate over time');
    await browser.hover(await browser.placeIn(chart, 400 * MS, 0.0001));
    assert.deepEqual(await browser.run((query) =>
      Chart.getChart(document.querySelector(query)).tooltip.body[0].lines, chart), ['0.000125']);
    await browser.clickOn('#script-tab button', '+');
    const [from, to] = await rangeOf(chart);
    assert.ok(Math.abs(to - from - 495.5 * MS) < MS);
    await browser.clickOn('#script-tab button', 'Reset');
    assert.deepEqual(await rangeOf(chart), [0, 991 * MS]);
  },

  async 'text follows a change between light and dark'() {
    await browser.setColourScheme('light');
    await view(requests());
    // Of the solid pixels among the lanes' labels and the axis.
    const brightness = (id) => browser.run((name) => {
      const {ctx, canvas, chartArea, currentDevicePixelRatio: ratio} = Chart.getChart(name);
      const {data} = ctx.getImageData(0, 0, chartArea.left * ratio - 10, canvas.height);
      const greens = data.filter((_, index) => index % 4 === 1 && data[index + 2] > 200);
      return greens.reduce((all, green) => all + green, 0) / greens.length;
    }, id);
    for (const [scheme, isBright] of [['dark', true], ['light', false]]) {
      await browser.setColourScheme(scheme);
      for (const id of ['timeline', 'scatter']) {
        assert.equal(await brightness(id) > 128, isBright, `${id} in ${scheme}`);
      }
    }
  },

  async 'two traces are compared, on a page that is named after them'() {
    writeFileSync(join(folder, 'old.txt'), samples([3, 'chop', 'main'], [1, 'stir', 'main']));
    writeFileSync(join(folder, 'new.txt'), samples([1, 'chop', 'main'], [7, 'stir', 'main']));
    dtq(['view', 'old.txt', 'new.txt',
      '-n', 'profile-1000 { @hot[ustack(1)] = count(); @all = count(); }']);
    await browser.open(join(folder, 'old-to-new.html'));
    assert.equal(await textOf('#title'), 'old.txt → new.txt');
    const rows = await rowsOf('#difference-tab');
    for (const row of ['4|8|+4|+100.0%', 'stir|1|7|+6|+600.0%', 'chop|3|1|-2|-66.7%']) {
      assert.ok(rows.includes(row), `${row} among ${rows}`);
    }
    assert.equal(await tooltipAt('#difference-tab .card:last-child canvas', 0.1, 3.5),
      'stir\nold: 1 (25.0%)\nnew: 7 (87.5%)\n+62.5 points');
  },

  async 'a difference counts what starts in the trace, as the timeline does'() {
    const log = (...names) => jsonLines(names.map((event, at) => ({ts_us: at, event, tid: 1})));
    writeFileSync(join(folder, 'a.jsonl'), log('job_start', 'job_end'));
    writeFileSync(join(folder, 'b.jsonl'), log('job_end', 'job_start', 'job_end'));
    dtq(['view', 'a.jsonl', 'b.jsonl']);
    await browser.open(join(folder, 'a-to-b.html'), '#kinds-of=2');
    assert.match((await rowsOf('#difference-tab')).join('\n'), /^job\|.*\|1\|1\|0\|$/m);
  },

  async 'a page takes the place of an earlier page, and of nothing else'() {
    writeFileSync(join(folder, 'index.jsonl'), requests());
    writeFileSync(join(folder, 'index.html'), 'mine');
    dtq(['view', 'index.jsonl']);
    dtq(['view', 'index.jsonl']);
    assert.equal(readFileSync(join(folder, 'index.html'), 'utf8'), 'mine');
    assert.ok(!existsSync(join(folder, 'index-3.html')));
    await browser.open(join(folder, 'index-2.html'));
    assert.equal(await textOf('#title'), 'index.jsonl');
  },
};

runCases('charts', cases);
