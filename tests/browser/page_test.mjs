// Opens pages of `dtq view` and uses them.

import assert from 'node:assert/strict';
import {createCipheriv} from 'node:crypto';
import {readFileSync, statSync, writeFileSync} from 'node:fs';

import {
  browser, jsonLines, lanes, MS, pagePath, rangeOf, requests, rowsOf, runCases, textOf, textsOf,
  tooltipAt, valuesOf, view,
} from './suite.mjs';

function clickPoint(start, duration) {
  return browser.placeIn('#scatter', start, Math.log2(duration)).then((at) => browser.click(at));
}

const cases = {
  async 'a point of the scatter plot selects its interval on the timeline'() {
    await view(requests());
    assert.deepEqual(await rowsOf('#kinds'),
      ['Probe pairs|200|107 ms|107 ms|8 ms', 'request event|100|107 ms|105 ms|8 ms',
        'lookup event|100|2 ms|2 ms|20 µs']);
    await browser.clickOn('#kinds td', 'request');
    assert.equal(await textOf('#kind-summary'),
      '100 intervals · median 1 ms · p90 1 ms · p99 1 ms');
    assert.deepEqual((await valuesOf('#histogram', 'x'))[0].filter(Boolean), [99, 1]);

    await clickPoint(600 * MS, 8 * MS);
    assert.deepEqual((await rowsOf('#selection')).slice(0, 4),
      ['duration|8 ms', 'self|7.98 ms', 'start|600 ms', 'thread|shop 10/11']);
    assert.match((await rowsOf('#selection')).join(), /args->item\|"item 60".*args->took\|8000000/);
    assert.deepEqual(await rangeOf('#timeline'), [588 * MS, 620 * MS]);
    const lane = (await lanes()).get('shop 10/11');
    assert.equal(await tooltipAt('#timeline', 604 * MS, lane),
      'request  8 ms\nitem 60\nshop 10/11\nat 600 ms');
    assert.match(await tooltipAt('#timeline', 600.01 * MS, lane + 17), /^lookup {2}20 µs/);

    await browser.click(await browser.placeIn('#timeline', 610.5 * MS,
      (await lanes()).get('shop 10/12')));
    assert.ok((await rowsOf('#selection')).includes('args->id|61'));
    await browser.click(await browser.placeIn('#histogram', 50, Math.log2(8 * MS)));
    assert.ok((await rowsOf('#selection')).includes('args->id|60'));
  },

  async 'the timeline zooms, pans and scrolls'() {
    await view(requests((id) => 100 + id));
    const near = async (from, to) => (await rangeOf('#timeline')).forEach((time, index) =>
      assert.ok(Math.abs(time - [from, to][index] * MS) < 2 * MS, `${time} for ${from}..${to}`));
    await near(0, 991);
    await browser.turnWheel(await browser.placeIn('#timeline', 400 * MS, 50), -200);
    await near(200, 695.5);
    await browser.drag(await browser.placeIn('#timeline', 400 * MS, 50),
      await browser.placeIn('#timeline', 300 * MS, 50));
    await near(300, 795.5);
    await browser.type('d');
    await near(374.3, 869.8);
    await browser.clickOn('#zoom-all');
    await near(0, 991);

    assert.ok(!(await lanes()).has('shop 10/160'));
    await clickPoint(600 * MS, 8 * MS);
    assert.match(await tooltipAt('#timeline', 604 * MS, (await lanes()).get('shop 10/160')),
      /^request {2}8 ms/);
    await browser.clickOn('#lane-filter');
    await browser.type('/199');
    assert.deepEqual([...(await lanes()).keys()], ['shop 10/199']);
  },

  async 'a CPU shows what ran on it, and system calls are intervals'() {
    const change = (time, from, to) => `${from[0]}-${from[1]} [001] d... ${time}: sched_switch: ` +
      `prev_comm=${from[0]} prev_pid=${from[1]} prev_prio=120 prev_state=S ==> ` +
      `next_comm=${to[0]} next_pid=${to[1]} next_prio=120\n`;
    const [idle, cook, waiter] = [['swapper/1', 0], ['cook', 7], ['waiter', 8]];
    await view(`# tracer: nop\n${change('5.000000', idle, cook)}` +
      'cook-7 [001] .... 5.001000: sys_read(fd: 3, buf: 10, count: 20)\n' +
      'cook-7 [001] .... 5.003000: sys_read -> 0x20\n' +
      `${change('5.004000', cook, waiter)}${change('5.010000', waiter, idle)}`);
    const cpu = (await lanes()).get('CPU 1');
    assert.equal(await tooltipAt('#timeline', 2 * MS, cpu), 'on a CPU  4 ms\ncook 7\nat 0 ns');
    assert.equal(await tooltipAt('#timeline', 7 * MS, cpu), 'on a CPU  6 ms\nwaiter 8\nat 4 ms');
    assert.equal(await textOf('#kind-title'), 'System calls');
    await clickPoint(MS, 2 * MS);
    assert.match((await rowsOf('#selection')).join(), /^duration\|2 ms.*arg0\|3.*arg0\|32/);
  },

  async 'a script gives tables that sort, histograms, lines and heat maps'() {
    await view(requests(), '-qn', `
      event:::request_end {
        @most[tid] = max(args->took); @ids[tid] = sum(args->id); @sizes = quantize(args->took);
        @done = count(); @lately = quantize(args->took); all++;
      }
      tick-200ms { printa(@done); printa(@lately); trunc(@done); trunc(@lately); }
      tick-200ms { printf("total: %d\\n", all); }
      END { printa(@most, @ids); }`);
    await browser.clickOn('nav button', 'Script');
    const labelled = (label) => `canvas[aria-label="${label}"]`;
    assert.deepEqual(await valuesOf(labelled('@done = count() over time'), 'y'),
      [[20, 20, 20, 20]]);
    assert.deepEqual(await valuesOf(labelled('total over time'), 'y'), [[20, 40, 60, 80]]);
    const map = labelled('Heat map of @lately = quantize()');
    assert.equal(await tooltipAt(map, 700 * MS, 3.5), '1 at 800 ms\n4,194,304 to 8,388,607');
    assert.equal(await tooltipAt(map, 500 * MS, 3.5), '');
    assert.deepEqual(await valuesOf(labelled('Histogram of @sizes')), [[99, null, null, 1]]);

    const rows = async () => (await rowsOf('#script-tab')).filter((row) => /^1[12]\|/.test(row));
    assert.deepEqual(await rows(), ['11|8,000,000|2,450', '12|1,000,000|2,500']);
    await browser.clickOn('th button', '@ids');
    assert.deepEqual(await rows(), ['12|1,000,000|2,500', '11|8,000,000|2,450']);
    assert.match(await textOf('#output'), /total: 80/);
  },

  async 'rows keep their order and their units, and on a tick make charts'() {
    await view(requests(), '-qn', `
      event:::request_end { n++; }
      tick-200ms { row("rate", "AT", as_seconds(timestamp, 1), "DONE", n); }
      END {
        row("t", "NAME", "<b>", "TIME", as_duration(900000));
        row("t", "NAME", "none", "TIME", NULL);
        row("t", "NAME", "slow", "TIME", as_duration(2000000));
      }`);
    await browser.clickOn('nav button', 'Script');
    assert.deepEqual(await valuesOf('canvas[aria-label="DONE over time"]', 'y'),
      [[20, 40, 60, 80]]);
    const rows = async () => (await rowsOf('#script-tab')).slice(4);
    assert.deepEqual(await rows(), ['1|<b>|900 µs', '2|none|-', '3|slow|2 ms']);
    await browser.clickOn('th button', 'TIME');
    assert.deepEqual(await rows(), ['3|slow|2 ms', '1|<b>|900 µs', '2|none|-']);
  },

  async 'doubles are shown in keys, values, buckets and flames'() {
    await view(requests(), '-qn', `
      BEGIN {
        @a[0.25] = sum(0.000125); @a[strtod("nan")] = sum(strtod("inf")); @a[-1.0] = sum(3.0);
        @h = quantize(0.0); @h = quantize(0.3); @h = quantize(strtod("nan"));
        @flame["x", ustack()] = sum(0.5); @flame["y", ustack()] = sum(0.25);
      }
      tick-200ms { @m = quantize(0.3); @v = max(timestamp < 500000000 ? 0.5 : strtod("inf")); }
      tick-200ms { printa(@m); printa(@v); }`);
    await browser.clickOn('nav button', 'Script');
    assert.deepEqual((await rowsOf('#script-tab')).slice(0, 3), ['nan|∞', '-1|3', '0.25|0.000125']);
    const labelled = (label) => `canvas[aria-label="${label}"]`;
    assert.deepEqual(await valuesOf(labelled('Histogram of @h')), [[1, null, 1, 1]]);
    assert.deepEqual(await valuesOf(labelled('@v = max() over time'), 'y'),
      [[0.5, 0.5, null, null]]);
    assert.equal(await tooltipAt(labelled('Heat map of @m = quantize()'), 300 * MS, 0.5),
      '2 at 400 ms\n0.25 to 0.5');
    assert.match(await textOf('#script-tab .bar'), /0\.75 in all/);
  },

  async 'names stay text'() {
    const name = '</script><img src=x onerror=window.hit=1><!--{{data}}';
    const thread = {pid: 1, comm: name, note: name};
    await view(jsonLines([
      {ts_ns: 0, event: `${name}_start`, ...thread},
      {ts_ns: 1000, event: `${name}_end`, ...thread},
    ]) + `${name}\n`, '-n', 'event::: { @[execname] = count(); trace(execname); }');
    await browser.click(await browser.placeIn('#timeline', 500, 11));
    assert.equal((await textsOf('#selection caption'))[0], name);
    assert.ok((await rowsOf('#selection')).includes(`args->note|"${name}"`));
    assert.match(await textOf('#messages .grave'), /^standard input: line 3: .*1 record skipped/);
    await browser.clickOn('nav button', 'Script');
    assert.deepEqual(await rowsOf('#script-tab'), [`${name}|2`]);
    assert.deepEqual(await browser.run(() => [document.images.length, 'hit' in window]),
      [0, false]);
    assert.ok(!readFileSync(pagePath, 'utf8').includes('onerror=window'));
  },

  async 'a log without timestamps is shown in order, with no durations'() {
    await view('event,tid,n\nload_start,1,5\ntick,2,6\nload_end,1,7\n');
    assert.match(await textOf('#messages'), /no timestamps/);
    assert.deepEqual(await rowsOf('#kinds'),
      ['Probe pairs|1', 'load event|1', 'Events|1', 'tick event|1']);
    assert.deepEqual(await valuesOf('#rate', 'y'), [[1, 0, 0]]);
    await browser.click(await browser.placeIn('#timeline', 1, 11));
    assert.equal((await rowsOf('#selection'))[0], 'start|#1');
  },

  // Fields that do not compress fill a page with far fewer events than a real trace's would.
  async 'a page that is thinned stays small, keeps the outlier and says so'() {
    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
    const cells = () => Array.from({length: 7}, () =>
      `x${noise.update(Buffer.alloc(360)).toString('base64')}`).join();
    const lines = Array.from({length: 7000}, (_, id) => `${id * MS},work_start,1,${cells()}\n` +
      `${id * MS + (id === 4321 ? 900000 : 1000 + id % 50)},work_end,1,,,,,,,\n`);
    await view(`ts_ns,event,tid,a,b,c,d,e,f,g\n${lines.join('')}`);
    assert.ok(statSync(pagePath).size < 20e6);
    assert.match(await textOf('#messages'), /Thinned: this page draws [\d,]+ of 7,000 /);
    assert.match(await textOf('#kind-caveats'), /with every one over 1\.0\d µs/);
    assert.equal((await valuesOf('#histogram', 'x'))[0].reduce((all, bar) => all + bar), 7000);
    await clickPoint(4321 * MS, 900000);
    assert.equal((await rowsOf('#selection'))[0], 'duration|900 µs');
    assert.match(await textOf('#window'), /--from @4\.319650000 --to @4\.323250000$/);
  },

  async 'a page that is cut short says so'() {
    await view(requests());
    const page = readFileSync(pagePath, 'utf8');
    writeFileSync(pagePath, page.replace(/(id="data">.{400})[^<]*/, '$1'));
    await browser.open(pagePath);
    assert.match(await textOf('#status'), /cannot be shown/);
    const problems = browser.problems.splice(0);
    assert.deepEqual(problems.filter((text) => !/Failed to read data/.test(text)), []);
  },
};

runCases('dtq view', cases);
